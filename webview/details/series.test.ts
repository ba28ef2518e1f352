import { expect, test } from "vitest";
import { seriesOf } from "./series.ts";

const entry = (value: number, partition?: string) => ({
  at: 0,
  partition,
  metadata: { rows: { kind: "number", value } as const },
});
const values = (history: ReturnType<typeof entry>[]) =>
  seriesOf(history).map(({ points }) => points.map(({ value }) => value));

test("history is plotted oldest first, once there are two values", () => {
  expect(values([entry(3), entry(2), entry(1)])).toEqual([[1, 2, 3]]);
  expect(values([entry(1)])).toEqual([]);
});

test("partitions are plotted in key order, each with its latest value", () => {
  expect(values([entry(9, "p2"), entry(5, "p10"), entry(1, "p2"), entry(7)])).toEqual([[9, 5]]);
});
