import { expect, test } from "vitest";
import type { Sources } from "../../testing/graphs.ts";
import { marked, placeNames } from "../../testing/markers.ts";
import { downstreamOf, hierarchyAt, upstreamOf } from "./hierarchy.ts";
import { definitionsAt, referencesAt } from "./references.ts";
import { symbolsMatching } from "./symbols.ts";

async function checkDefinition(sources: Sources) {
  const { workspace, cursor, expected } = await marked(sources);
  expect(placeNames(definitionsAt(workspace, ...cursor))).toEqual(expected);
}

async function checkReferences(sources: Sources) {
  const { workspace, cursor, expected } = await marked(sources);
  expect(placeNames(referencesAt(workspace, ...cursor, true))).toEqual(expected);
}

test.each([
  '@dg.asset(deps=["ord‸ers"])\ndef b(): ...',
  '@dg.asset(deps=[dg.AssetKey(["raw", "ord‸ers"])])\ndef b(): ...',
  '@dg.asset(ins={"x": dg.AssetIn(["raw", "ord‸ers"])})\ndef b(x): ...',
  "@dg.asset\ndef b(ord‸ers): ...",
  'job = dg.define_asset_job("j", selection="+raw/ord‸ers")',
  'job = dg.define_asset_job("j", selection=\'group:x or key:"raw/ord‸ers"\')',
  'def test_it():\n\treturn "😀", dg.AssetKey(["raw", "ord‸ers"])',
  'def emit():\n\tyield dg.AssetObservation(asset_key=["raw", "ord‸ers"])',
])("%j leads to the asset", (use) =>
  checkDefinition(`@dg.asset(key_prefix="raw")\r\ndef «orders»(): ...\r\n${use}`),
);

test("a Python variable is left to the Python extension", () =>
  checkDefinition("@dg.asset\ndef orders(): ...\n@dg.asset(deps=[ord‸ers])\ndef b(): ..."));

test("a key leads into the YAML that a factory read it from", () =>
  checkDefinition({
    "tables.yaml": "- people\n- «orders»",
    "definitions.py": `
      import dagster as dg, yaml
      specs = [dg.AssetSpec(name) for name in yaml.safe_load(open("tables.yaml"))]
      defs = dg.Definitions(assets=[*specs, dg.AssetSpec("b", deps=["ord‸ers"])])`,
  }));

test("a key leads into another code location", () =>
  checkDefinition({
    "a/definitions.py": "import dagster as dg\n@dg.asset\ndef «orders»(): ...",
    "b/definitions.py": 'import dagster as dg\n@dg.asset(deps=["ord‸ers"])\ndef b(): ...',
  }));

test("a resource is found wherever it is named", () =>
  checkReferences(`
    class Db(dg.ConfigurableResource): ...
    @dg.asset
    def a(«d‸b»: Db): ...
    @dg.op(required_resource_keys={«"db"»})
    def b(context):
        context.resources.«db».query()
    defs = dg.Definitions(assets=[a], resources={«"db"»: Db()})`));

test("an asset's references have every spelling", () =>
  checkReferences(`
    @dg.asset
    def «ord‸ers»(): ...
    @dg.asset(deps=[«orders»])
    def a(): ...
    @dg.asset
    def b(«orders»): ...
    @dg.asset_check(asset=«"orders"»)
    def c(): ...
    job = dg.define_asset_job("j", ["«orders»*"])`));

test("the call hierarchy is lineage, and symbols match by their letters", async () => {
  const { workspace, cursor } = await marked(`
    @dg.asset
    def raw_orders(): ...
    @dg.asset(deps=["feed"])
    def cle‸an(raw_orders): ...
    @dg.asset
    def report(clean): ...`);
  const [item] = hierarchyAt(workspace, ...cursor)!;
  expect(upstreamOf(workspace, item!).map(({ to }) => to.name)).toEqual(["raw_orders", "feed"]);
  expect(downstreamOf(workspace, item!).map(({ from }) => from.name)).toEqual(["report"]);
  expect(symbolsMatching(workspace, "RawOrd").map(({ name }) => name)).toEqual(["raw_orders"]);
});
