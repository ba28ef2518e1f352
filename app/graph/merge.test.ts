import { expect, test } from "vitest";
import type { Graph } from "../../common/model/graph.ts";
import type { Reading } from "../../language-server/analysis/reading.ts";
import { filesOf, graphOf, lineageOf } from "../../language-server/testing/graphs.ts";
import { root, workspaceOf } from "../../language-server/testing/workspace.ts";
import { mergeGraph } from "./merge.ts";

/** test/app/merged-graph.test.ts has the cases in which Dagster makes the snapshot. */
async function merged(files: Record<string, string>, graph: Graph) {
  const completeGraph = (reading: Reading) => mergeGraph(reading, { graph, at: 1 });
  return (await workspaceOf(files, {}, { completeGraph })).locations[0]!.graph;
}

test("a snapshot with no origins fills in opaque parts, and nothing else", async () => {
  const report = '@dg.asset(deps=["orders"])\ndef report(): ...';
  const loaded = await graphOf(`${report}\n@dg.asset(key_prefix="dw")\ndef orders(): ...`);
  const opaque = `from dagster_dlt import dlt_assets\n@dlt_assets()\ndef loads(): ...\n${report}`;
  expect(lineageOf(await merged(filesOf(opaque), loaded))).toEqual([
    "dw/orders",
    "report < dw/orders",
  ]);
  expect(lineageOf(await merged(filesOf(report), loaded))).toEqual(["report < orders"]);
});

test("a snapshot gives the group that could not be read", async () => {
  const source = (group: string) => `import api\n@dg.asset(group_name=${group})\ndef orders(): ...`;
  const graph = await merged(filesOf(source("api.GROUP")), await graphOf(source('"sales"')));
  expect(graph.assets[0]!.group).toBe("sales");
});

test("a library's component is named after its folder, and what it makes leads to its file", async () => {
  const files = {
    "pyproject.toml": '[tool.dg.project]\nroot_module = "shop"\nautoload_defs = true',
    "shop/defs/copies/defs.yaml": "type: dagster_fivetran.FivetranAccountComponent",
  };
  expect((await graphOf(files)).unknown).toMatchObject([{ label: "copies" }]);
  const loaded = await graphOf("@dg.asset\ndef orders(): ...");
  const assets = loaded.assets.map((asset) => ({ ...asset, span: undefined }));
  const graph = await merged(files, { ...loaded, assets });
  expect(graph.assets[0]!.span!.file).toBe(`${root}/shop/defs/copies/defs.yaml`);
});
