/** After renames, Dagster must load the same graph under the new names, and run it. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import type { WorkspaceEdit } from "vscode-languageserver";
import { choicesOf, storeChoices } from "../../app/launch/memory.ts";
import { fileOf } from "../../language-server/features/core/server.ts";
import { renameAt } from "../../language-server/features/rename/rename.ts";
import { openWorkspace } from "../../language-server/open.ts";
import { edited } from "../../language-server/testing/edits.ts";
import { root as checkout } from "../../scripts/setup/checkout.ts";
import { project } from "../support/fixtures.ts";
import { definitions, type Project } from "../support/project.ts";
import { LspClient } from "./lsp-client.ts";
import { generatedProject } from "./renamed-project.ts";

// Prints the graph, and what the project's `exercise` module finds when it runs the assets.
const observe = `
  import json, runpy
  graph = runpy.run_path("definitions.py")["defs"].get_repository_def().asset_graph
  print(json.dumps({
      "parents": {
          key.to_user_string(): sorted(each.to_user_string() for each in graph.get(key).parent_keys)
          for key in graph.get_all_asset_keys()
      },
      "results": runpy.run_path("exercise.py")["exercise"](),
  }))`;

async function observed(made: Project) {
  const lines = (await made.script(observe)).split("\n");
  return JSON.parse(lines.at(-1)!) as { parents: Record<string, string[]>; results: unknown };
}

async function checkRenamingAll(files: Record<string, string>) {
  const made = project(files);
  const before = await observed(made);
  const workspace = await openWorkspace({ folders: [made.root] });
  for (const key of Object.keys(before.parents).sort()) {
    const { token } = workspace.locations[0].repository.assets.find((each) => each.key === key)!
      .spec.key;
    const position = token.source.positionAt(token.end - 1);
    const outcome = renameAt(
      workspace,
      token.source.file,
      position,
      `${key.replace(/.*\//, "")}_v2`,
    );
    if (!outcome || "refusal" in outcome) throw new Error(`${key}: ${outcome?.refusal}`);
    for (const [uri, edits] of Object.entries(outcome.edit.changes!)) {
      const text = edited(workspace.text(fileOf(uri))!, edits);
      workspace.setText(fileOf(uri), text);
      made.write({ [fileOf(uri).slice(made.root.length + 1)]: text });
    }
  }
  const parents = Object.entries(before.parents).map(([key, keys]) => [
    `${key}_v2`,
    keys.map((each) => `${each}_v2`).sort(),
  ]);
  expect(await observed(made)).toEqual({ ...before, parents: Object.fromEntries(parents) });
}

test.each([1, 2])("every asset of generated project %i can be renamed", async (seed) =>
  checkRenamingAll(await generatedProject(seed)),
);

test("every asset of the example can be renamed", () =>
  checkRenamingAll({
    "definitions.py": readFileSync(join(checkout, "examples/bike-hire/definitions.py"), "utf8"),
    "exercise.py": `from definitions import defs
def exercise():
    config = {"ops": {"busiest_stations": {"config": {"stations": 2}}}}
    job = defs.get_repository_def().get_job("refresh")
    result = job.execute_in_process(config, partition_key="2025-06-01")
    return [row["station"] for row in result.asset_value("busiest_stations")]
`,
  }));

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
    { textDocument: { uri: client.uri("definitions.py") } },
    { textDocument: { uri: expect.stringContaining("small.yaml") }, edits: [{ newText: "sales" }] },
    { kind: "rename", newUri: expect.stringMatching(/presets\/report%2Bsales$/) },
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
