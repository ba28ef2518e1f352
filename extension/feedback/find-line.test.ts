import { expect, test } from "vitest";
import { findLine } from "./find-line.ts";

const frame = { file: "a.py", line: 2, function: "f", code: "return 1 / n", user: true };

test.each([
  ["stays put", ["def f(n):", "    return 1 / n"], 1],
  ["follows lines added above it", ["", "", "def f(n):", "    return 1 / n"], 3],
  ["follows lines removed above it", ["    return 1 / n"], 0],
  ["prefers the nearest of its twins", ["def f(n):", "return 1 / n", "return 1 / n"], 1],
  ["is gone once edited", ["def f(n):", "    return 1 / (n or 1)"], undefined],
])("a failed line %s", (_, lines, expected) => {
  expect(findLine(lines, frame)).toBe(expected);
});

test("without its text, a line is taken at its number", () => {
  expect(findLine(["a", "b"], { ...frame, code: "" })).toBe(1);
  expect(findLine(["a"], { ...frame, code: "" })).toBeUndefined();
});
