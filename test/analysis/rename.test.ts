/** After renames, Dagster must load the same graph under the new names, and run it. */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import type { WorkspaceEdit } from "vscode-languageserver";
import { choicesOf, storeChoices } from "../../app/launch/memory.ts";
import { spanOf } from "../../language-server/analysis/syntax/source.ts";
import { lastPart } from "../../language-server/features/core/asset-names.ts";
import { fileOf } from "../../language-server/features/core/server.ts";
import { renameAt } from "../../language-server/features/rename/rename.ts";
import { usesOf } from "../../language-server/features/rename/uses.ts";
import { openWorkspace } from "../../language-server/open.ts";
import { edited } from "../../language-server/testing/edits.ts";
import { root as checkout } from "../../scripts/setup/checkout.ts";
import { project } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";
import { LspClient } from "./lsp-client.ts";
import { generatedProject } from "./renamed-project.ts";

// Prints the graph in each folder, and what its `exercise` module finds when it runs the assets.
const observe = `
  import json, os, runpy, sys
  import dagster
  def names(keys):
      return sorted(key.to_user_string() for key in keys)
  for folder in sys.argv[1:]:
      if os.fork():
          if os.wait()[1]:
              sys.exit(folder + " failed")
          continue
      os.chdir(folder)
      sys.path.insert(0, os.getcwd())
      repository = runpy.run_path("definitions.py")["defs"].get_repository_def()
      graph = repository.asset_graph
      found = {
          "parents": {
              key.to_user_string(): names(graph.get(key).parent_keys)
              for key in graph.get_all_asset_keys()
          },
          "checked": names(check.asset_key for check in graph.asset_check_keys),
          "jobs": {job.name: names(job.asset_layer.executable_asset_keys) for job in repository.get_all_jobs()},
          "results": runpy.run_path("exercise.py")["exercise"](),
      }
      print("found", json.dumps(found))
      break`;

/** Renames each asset in turn, from one of its references that the seed picks. */
async function renameAll(folder: string, seed: number) {
  const workspace = await openWorkspace({ folders: [folder] });
  const keys = [...workspace.locations[0].repository.assetsByKey.keys()];
  const picks = await fc.sample(fc.nat(), { seed, numRuns: keys.length });
  for (const [index, key] of keys.entries()) {
    const { places } = usesOf(workspace, workspace.locations[0], key);
    const { file, start } = spanOf(places[picks[index] % places.length]);
    const outcome = renameAt(workspace, file, start, `${lastPart(key)}_v2`);
    if (!outcome || "refusal" in outcome) throw new Error(`${key}: ${outcome?.refusal}`);
    for (const [uri, edits] of Object.entries(outcome.edit.changes!)) {
      const text = edited(workspace.text(fileOf(uri))!, edits);
      workspace.setText(fileOf(uri), text);
      writeFileSync(fileOf(uri), text);
    }
  }
}

const seeds = [1, 2];

const example = {
  "definitions.py": readFileSync(join(checkout, "examples/bike-hire/definitions.py"), "utf8"),
  "exercise.py": `from definitions import defs
def exercise():
    config = {"ops": {"busiest_stations": {"config": {"stations": 2}}}}
    job = defs.get_repository_def().get_job("refresh")
    result = job.execute_in_process(config, partition_key="2025-06-01")
    return [row["station"] for row in result.asset_value("busiest_stations")]
`,
};

test("every asset of the example and of generated projects can be renamed", async () => {
  const projects = [example, ...(await Promise.all(seeds.map(generatedProject)))];
  const made = project({});
  const folders = projects.flatMap((_, index) => [`before-${index}`, `after-${index}`]);
  for (const [index, folder] of folders.entries()) {
    for (const [name, text] of Object.entries(projects[index >> 1]))
      made.write({ [`${folder}/${name}`]: text });
    if (folder.startsWith("after")) await renameAll(join(made.root, folder), index);
  }
  const found = [...(await made.script(observe, ...folders)).matchAll(/^found (.*)/gm)].map(
    ([, json]) => JSON.parse(json) as Observed,
  );
  expect(found).toHaveLength(folders.length);
  for (const index of projects.keys())
    expect(found[2 * index + 1]).toEqual(renamed(found[2 * index]));
});

interface Observed {
  parents: Record<string, string[]>;
  checked: string[];
  jobs: Record<string, string[]>;
  results: unknown;
}

function renamed({ parents, checked, jobs, results }: Observed): Observed {
  const all = (keys: string[]) => keys.map((key) => `${key}_v2`).sort();
  const table = (lists: Record<string, string[]>, suffix: string) =>
    Object.fromEntries(Object.entries(lists).map(([name, keys]) => [name + suffix, all(keys)]));
  return { parents: table(parents, "_v2"), checked: all(checked), jobs: table(jobs, ""), results };
}

test("presets and remembered config follow a rename, and the memory follows its undoing", async () => {
  const files = definitions(`
    @dg.asset
    def orders():
        return sql("from orders")
    @dg.asset
    def report(): ...
    defs = dg.Definitions([orders, report], jobs=[dg.define_asset_job("nightly")])`);
  const text = files["definitions.py"];
  const made = project({
    ...files,
    ".daglens/presets/orders+report/small.yaml": "ops:\n  orders: {}\n",
  });
  vi.stubEnv("DAGLENS_HOME", made.env.DAGLENS_HOME);
  onTestFinished(() => void vi.unstubAllEnvs());
  const { location } = (await openWorkspace({ folders: [made.root] })).locations[0];
  const subject = (name: string) => ({ location, isJob: name === "nightly", name });
  const choices = (op: string) => ({ config: { ops: { [op]: { config: { limit: 5 } } } } });
  for (const name of ["nightly", "orders, report"]) storeChoices(subject(name), choices("orders"));

  const client = new LspClient(made.root, { env: made.env, server: "editor" });
  onTestFinished(async () => void (await client.close()));
  await client.initialize({}, { workspace: { workspaceEdit: { resourceOperations: ["rename"] } } });
  await client.open("definitions.py", text);
  const position = { line: text.split("\n").indexOf("def orders():"), character: 5 };
  const edit = await client.request<WorkspaceEdit>("rename", "definitions.py", {
    position,
    newName: "sales",
  });
  expect(edit.documentChanges).toMatchObject([
    { kind: "rename", newUri: expect.stringMatching(/presets\/report%2Bsales$/) },
    { textDocument: { uri: client.uri("definitions.py") } },
    {
      textDocument: { uri: expect.stringMatching(/report%2Bsales\/small.yaml$/) },
      edits: [{ newText: "sales" }],
    },
  ]);
  expect(client.received.get("window/showMessage")).toContainEqual(
    expect.objectContaining({
      message: expect.stringContaining(`definitions.py:${position.line + 2}`),
    }),
  );
  expect(choicesOf(subject("nightly"))).toEqual(choices("orders"));

  const memory = () =>
    ["nightly", "orders, report", "report, sales"].map((name) => choicesOf(subject(name)));
  await client.change("definitions.py", text.replaceAll("orders", "sales"));
  await expect.poll(memory).toEqual([choices("sales"), {}, choices("sales")]);
  await client.change("definitions.py", text);
  await expect.poll(memory).toEqual([choices("orders"), choices("orders"), {}]);
});
