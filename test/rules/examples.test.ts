/** Holds the rule pages and their further spellings to what real Dagster does. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { allExamples } from "../../language-server/rules/testing/examples.ts";
import { askPython, writeProject } from "./support.ts";

test("Dagster fails on the examples that are marked with an error, and on no others", async () => {
  const examples = allExamples();
  const scratch = mkdtempSync(path.join(tmpdir(), "daglens-examples-"));
  onTestFinished(() => rmSync(scratch, { recursive: true }));
  const folders = examples.map(({ files }, index) =>
    writeProject(path.join(scratch, `${index}`), files),
  );

  const failures: (string | null)[] = await askPython("try_examples.py", folders);

  const disagreements = examples.flatMap(({ title, expected }, index) => {
    const isMarked = expected.some((marker) => marker.includes(" error "));
    return isMarked === (failures[index] !== null) ? [] : `${title}: ${failures[index] ?? "runs"}`;
  });
  expect(disagreements).toEqual([]);
});
