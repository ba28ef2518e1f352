import { expect, test } from "vitest";
import { bestFlow } from "./best-flow.ts";
import type { Diagram } from "./diagram.ts";

function flowOf(pairs: string, width: number, height: number) {
  const edges = pairs.split(" ").map(([from, to]) => ({ from, to }));
  const cards = [...new Set(pairs.replaceAll(" ", ""))].map((id) => ({ id }));
  return bestFlow({ cards, edges } as Diagram, { width, height });
}

test("a graph runs in the direction that leaves its cards larger", () => {
  expect(flowOf("ab bc", 1000, 700)).toBe("right");
  expect(flowOf("ab bc cd de", 1000, 700)).toBe("down");
  expect(flowOf("ab bc", 500, 700)).toBe("down");
  expect(flowOf("ab ac ad ae af", 500, 700)).toBe("right");
});
