import { expect, test } from "vitest";
import type { Sources } from "../../testing/graphs.ts";
import { marked, placeNames } from "../../testing/markers.ts";
import { renameAt } from "./rename.ts";

async function rename(sources: Sources, newName = "sales") {
  const { workspace, cursor, expected } = await marked(sources);
  return { outcome: renameAt(workspace, ...cursor, newName), expected };
}

async function checkRename(sources: Sources) {
  const { outcome, expected } = await rename(sources);
  if (!outcome || "refusal" in outcome) throw new Error(outcome?.refusal ?? "Nothing to rename.");
  const edits = Object.entries(outcome.edit.changes!).flatMap(([uri, list]) =>
    list.map(({ range }) => ({ uri, range })),
  );
  expect(placeNames(edits)).toEqual(expected);
  expect(outcome.notice).toMatch(/history .*orders stay under that key/);
}

test("an asset that its function names takes its imports, parameters and config along", () =>
  checkRename({
    "assets.py": `
      import dagster as dg
      __all__ = ["«orders»", "revenue"]
      @dg.asset
      def «orders»():
          return query("orders")
      @dg.asset
      def revenue(«ord‸ers»):
          return «orders».total, [orders for orders in «orders»], report(orders=1).orders
      @dg.asset(ins={"«orders»": dg.AssetIn(), "again": dg.AssetIn("«orders»")})
      def costs(«orders», again): ...
      def unrelated(orders):
          return orders`,
    "definitions.py": `
      import dagster as dg
      import assets
      from assets import «orders», revenue
      job = dg.define_asset_job("j", "«orders»*", config={"ops": {"«orders»": {}}})
      defs = dg.Definitions(assets=[«orders», assets.«orders», revenue, assets.costs], jobs=[job])`,
    "run.yaml": "ops:\n  «orders»: {}",
    "test_assets.py": `
      from assets import revenue, «orders» as first
      def test_it():
          from assets import «orders»
          assert revenue(«orders»=«orders»()) == first()`,
  }));

test("an asset with a key of its own keeps its function's name", () =>
  checkRename(`
    KEY = dg.AssetKey(["raw", "«orders»"])
    @dg.asset(key=KEY)
    def orders(): ...
    @dg.asset(deps=[orders, ["raw", "«ord‸ers»"], ["other", "orders"]])
    def revenue(): ...`));

test("a multi-asset's output is renamed in its body", () =>
  checkRename(`
    @dg.multi_asset(outs={"«ord‸ers»": dg.AssetOut()})
    def load():
        yield dg.Output(1, output_name="«orders»")`));

test.each([
  ["a bad name", "@dg.asset\ndef ord‸ers(): ...", "my orders", "cannot name an asset"],
  [
    "a taken key",
    "@dg.asset\ndef ord‸ers(): ...\n@dg.asset\ndef sales(): ...",
    "sales",
    "already an asset",
  ],
  [
    "a taken variable",
    "@dg.asset\ndef ord‸ers(): ...\n@dg.asset\ndef b(orders):\n  sales = 1",
    "sales",
    "already in use",
  ],
  [
    "a computed reference",
    'x = "ers"\n@dg.asset\ndef ord‸ers(): ...\n@dg.asset(deps=[f"ord{x}"])\ndef b(): ...',
    "sales",
    "computed from definitions.py:5",
  ],
  [
    "a key from a table",
    'NAMES = ["orders"]\nspecs = [dg.AssetSpec(n) for n in NAMES]\ndefs = dg.Definitions([*specs, dg.AssetSpec("b", deps=["ord‸ers"])])',
    "sales",
    "computed from definitions.py:2",
  ],
])("%s is refused", async (_, source, newName, message) => {
  expect((await rename(source, newName)).outcome).toEqual({
    refusal: expect.stringContaining(message),
  });
});

test("other names are left to the Python extension", async () => {
  expect((await rename("@dg.asset\ndef orders():\n  ro‸ws = 1")).outcome).toBeUndefined();
});
