import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { hasEnvironmentBelow, interpreterIn } from "./interpreter.ts";

test.each([
  { environment: "etl/.venv", root: "etl", isBelow: true },
  { environment: "data/.venv", root: "data/etl", isBelow: true },
  { environment: ".venv", root: "etl", isBelow: false },
  { environment: ".venv", root: ".", isBelow: false },
  { environment: "web/.venv", root: "etl", isBelow: false },
])("$environment is $root's own, below the top: $isBelow", ({ environment, root, isBelow }) => {
  const top = mkdtempSync(join(tmpdir(), "daglens-"));
  onTestFinished(() => rmSync(top, { recursive: true }));
  const python = interpreterIn(join(top, environment));
  for (const folder of [join(top, ".git"), dirname(python)]) mkdirSync(folder, { recursive: true });
  writeFileSync(python, "");

  expect(hasEnvironmentBelow(top, join(top, root))).toBe(isBelow);
});
