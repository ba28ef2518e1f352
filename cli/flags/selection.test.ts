import { expect, test } from "vitest";
import { queryOf, selectionOf } from "./selection.ts";

test("arguments and each --select make one selection", () => {
  expect(queryOf(["orders,", "+revenue"], { select: ["a,b", "c"] })).toBe("a,b,c,orders,+revenue");
  expect(queryOf([], {})).toBeUndefined();
});

test("a * that the shell has expanded is recognised", () => {
  expect(() => queryOf(["LICENSE", "ruff.toml"], {})).toThrow('"*", in quotes');
});

test("assets do not go with a job", () => {
  expect(() => selectionOf(["orders"], { job: "nightly" })).toThrow("either assets or a job");
});
