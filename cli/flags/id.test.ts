import { expect, test } from "vitest";
import { byPrefix } from "./id.ts";

const runs = [{ id: "ab12" }, { id: "ab34" }];

test("a prefix finds its one run, and none finds the latest", () => {
  expect(byPrefix(runs, "ab3", "run").id).toBe("ab34");
  expect(byPrefix(runs, undefined, "run").id).toBe("ab12");
});

test.for([
  ["ab", "Several runs' ids start with ab."],
  ["c", "No run's id starts with c."],
  ["", "The run's id is empty."],
])('"%s" is refused', ([prefix, cause]) => {
  expect(() => byPrefix(runs, prefix, "run")).toThrow(cause);
});
