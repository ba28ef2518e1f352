import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect, test } from "vitest";

test("the command line uses no part of the language that Node 20 lacks", () => {
  const tsc = join(import.meta.dirname, "../node_modules/@typescript/native/bin/tsc");
  const project = join(import.meta.dirname, "tsconfig.node20.json");
  const checked = spawnSync(process.execPath, [tsc, "-p", project], { encoding: "utf8" });
  expect(checked).toMatchObject({ stdout: "", status: 0 });
});
