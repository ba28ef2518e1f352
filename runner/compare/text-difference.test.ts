import { expect, test } from "vitest";
import { compareTexts } from "./text-difference.ts";

const numbers = (count: number, step = 1) =>
  Array.from({ length: count }, (_, at) => `${at * step}`);

test("a change is shown with three lines on either side", () => {
  const old = numbers(20);
  const { lines, rows } = compareTexts(old.join("\n"), old.with(10, "new").join("\n"));
  expect(rows).toEqual({ before: 20, after: 20, added: 1, removed: 1, changed: 0 });
  expect(lines.map(({ kind, text }) => (kind === "same" ? text : kind)).join(" ")).toBe(
    "gap 7 8 9 removed added 11 12 13 gap",
  );
});

test("values with little in common get a bounded answer", () => {
  const { lines, omitted, rows } = compareTexts(
    numbers(50_000).join("\n"),
    numbers(50_001, -1).join("\n"),
  );
  expect(rows).toMatchObject({ added: 50_000, removed: 49_999 });
  expect([lines.length, omitted]).toEqual([2_000, 98_000]);
});
