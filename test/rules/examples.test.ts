/** Holds the rule pages and their further spellings to what real Dagster does. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { allExamples, type Example } from "../../language-server/rules/testing/examples.ts";
import { testPython } from "../../scripts/setup/python.ts";
import { askPython, writeProject } from "./support.ts";

function environmentOf({ files }: Example) {
  if (/@dg\.solid\b/.test(files["definitions.py"] ?? "")) return "solids";
  return Object.values(files).some((text) => text.includes("dagster_dbt")) ? "dbt" : "current";
}

test.for([
  ["current", "try_examples.py"],
  ["dbt", "try_examples.py"],
  ["solids", "../solids/try_examples.py"],
] as const)(
  "the %s Dagster fails on the examples that are marked with an error, and on no others",
  async ([environment, script]) => {
    const examples = allExamples().filter((each) => environmentOf(each) === environment);
    const scratch = mkdtempSync(path.join(tmpdir(), "daglens-examples-"));
    onTestFinished(() => rmSync(scratch, { recursive: true }));
    const folders = examples.map(({ files }, index) =>
      writeProject(path.join(scratch, `${index}`), files),
    );

    const failures: (string | null)[] = await askPython(
      script,
      folders,
      undefined,
      testPython(environment),
    );

    const disagreements = examples.flatMap(({ title, expected }, index) => {
      const isMarked = expected.some((marker) => marker.includes(" error "));
      return isMarked === (failures[index] !== null)
        ? []
        : `${title}: ${failures[index] ?? "runs"}`;
    });
    expect(disagreements).toEqual([]);
  },
);
