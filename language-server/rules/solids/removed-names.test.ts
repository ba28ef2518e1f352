import { expect, test } from "vitest";
import { root, workspaceOf } from "../../testing/workspace.ts";
import { removedNames } from "./removed-names.ts";

const definitions = `
  import dagster as dg
  from dagster import pipeline, root_input_manager
  try:
      from dagster import lambda_solid
  except ImportError:
      pass
  @dg.solid
  def fetch(): ...
  @pipeline
  def load(): fetch()
`;

const environment = (folder: string, version: string, top = "") => ({
  [`${folder}/lib/python3.11/site-packages/dagster-${version}.dist-info/METADATA`]: "",
  [`${folder}/lib/python3.11/site-packages/dagster/__init__.py`]: top,
});

async function marked(files: Record<string, string>, variables = {}, python?: string) {
  const workspace = await workspaceOf({ "definitions.py": definitions, ...files }, variables);
  if (python) workspace.interpreters.set(root, python);
  return removedNames(workspace).map(({ message }) => /`(\w+)`/.exec(message)![1]);
}

test("imports and attributes are marked, but not an import that may fail", async () => {
  expect(await marked(environment(".venv", "1.13.27"))).toEqual([
    "pipeline",
    "root_input_manager",
    "solid",
  ]);
});

test("a name that the installed version still has is left alone", async () => {
  const top = "from x import root_input_manager as root_input_manager";
  expect(await marked(environment(".venv", "1.2.0", top))).toEqual(["pipeline", "solid"]);
});

test("nothing is marked on an old Dagster, or with none found", async () => {
  expect(await marked(environment(".venv", "0.11.16"))).toEqual([]);
  expect(await marked({})).toEqual([]);
});

test("the editor's interpreter comes before VIRTUAL_ENV, and that before .venv", async () => {
  const files = { ...environment(".venv", "1.13.27"), ...environment(".old", "0.12.0") };
  const variables = { VIRTUAL_ENV: `${root}/.old` };
  expect(await marked(files, variables)).toEqual([]);
  expect(await marked(files, variables, `${root}/.venv/bin/python`)).toContain("solid");
});
