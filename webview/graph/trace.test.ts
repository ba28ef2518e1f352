import { expect, test } from "vitest";
import type { Edge } from "./diagram.ts";
import { neighboursBy, traceOf } from "./trace.ts";

// a → b → c → d, with a branch from a to x and one from y to d.
const edges = ["ab", "bc", "cd", "ax", "yd"].map<Edge>(([from, to]) => ({
  from: from!,
  to: to!,
  flow: "plain",
}));

function emphases(selected: string, pointed?: string) {
  const trace = traceOf(neighboursBy(edges), new Set(selected), pointed);
  const all = [
    ...Array.from("abcdxy", (id) => [id, trace.ofCard(id)] as const),
    ...edges.map((edge) => [edge.from + edge.to, trace.ofEdge(edge)] as const),
  ];
  const groups = [...Map.groupBy(all, ([, emphasis]) => emphasis)];
  return Object.fromEntries(groups.map(([name, each]) => [name, each.map(([id]) => id).join(" ")]));
}

test("a card that is pointed at lights its own edges, and fades nothing", () => {
  expect(emphases("", "b")).toEqual({ near: "a b c ab bc", plain: "d x y cd ax yd" });
});

test("a selection keeps its lineage, and fades the branches that only meet that", () => {
  expect(emphases("b")).toEqual({ near: "a b c ab bc", lineage: "d cd", faded: "x y ax yd" });
  expect(emphases("xy")).toEqual({ lineage: "a d x y ax yd", faded: "b c ab bc cd" });
});
