import { expect, test } from "vitest";
import type { Location } from "vscode-languageserver";
import { covers } from "../../analysis/syntax/source.ts";
import type { Sources } from "../../testing/graphs.ts";
import { marked, placeNames } from "../../testing/markers.ts";
import { referencesAt } from "../navigation/references.ts";
import { lineName } from "./doubts.ts";
import { renameAt } from "./rename.ts";

async function rename(sources: Sources, newName = "sales") {
  const { workspace, cursor, expected } = await marked(sources);
  const references = referencesAt(workspace, ...cursor, true);
  return { outcome: renameAt(workspace, ...cursor, newName), expected, references };
}

async function checkRename(sources: Sources, newName?: string) {
  const { outcome, expected, references } = await rename(sources, newName);
  if (!outcome || "refusal" in outcome) throw new Error(outcome?.refusal ?? "Nothing to rename.");
  const edits = Object.entries(outcome.edit.changes!).flatMap(([uri, list]) =>
    list.map(({ range }) => ({ uri, range })),
  );
  expect(placeNames(edits)).toEqual(expected);
  expect(outcome.notice).toMatch(/history .*orders stay under that key/);
  const isListed = ({ uri, range }: Location) =>
    references.some((each) => each.uri === uri && covers({ file: "", ...each.range }, range.start));
  expect(placeNames(edits.filter((edit) => !isListed(edit)))).toEqual([]);
  return { doubts: outcome.doubts.map(lineName), references: placeNames(references), expected };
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

const orders = "@dg.asset\ndef «ord‸ers»(): ...\n";

test.each([
  '@dg.asset\ndef b(context, «orders»):\n  context.asset_partition_key_for_input("«orders»")',
  '@dg.asset(deps=[«orders»])\ndef b(context):\n  context.asset_key_for_input(input_name="«orders»")',
  '@dg.asset(ins={"orders": dg.AssetIn("other")})\ndef b(context, orders):\n  context.asset_key_for_input("orders")',
  '@dg.asset(ins={"«orders»": dg.AssetIn()})\ndef b(**given):\n  return given["«orders»"], given.get("«orders»"), row["orders"]',
  '@dg.asset\ndef b(«orders»):\n  assert «orders», f"{«orders»}"\n  raise E() from «orders»',
  '@dg.asset_check(asset="x", additional_ins={"«orders»": dg.AssetIn()})\ndef c(«orders»): ...',
  '@dg.asset_check(asset=«orders»)\ndef c(): ...\nconfig = {"ops": {"«orders»_c": {}}}',
  'def test_it():\n  chosen = ["«orders»*"]\n  dg.materialize([«orders»], selection=chosen).asset_value("«orders»")',
  'if __name__ == "__main__":\n  defs.load_asset_value("«orders»"), defs.load_asset_value(dg.AssetKey("«orders»"))',
  'OPS = {"«orders»": {}}\nconfig = {"ops": OPS}\nconfig["ops"]["«orders»"] = {}',
  "def launch():\n  ops = dict(«orders»={})\n  return dg.RunConfig(ops)",
  "@dg.asset\ndef later(«orders»): ...\ndefs = dg.Definitions([«orders»])",
  "@dg.asset\ndef b(«orders»): ...\ndefs = dg.Definitions([b])",
  "def f():\n  global «orders»\n  return «orders»\nclass A:\n  orders = 1",
])("a rename reaches into %j", async (use) => {
  await checkRename(orders + use);
});

test("a prefix stays in the names that are made from the key", () =>
  checkRename(`
    @dg.asset(key_prefix="raw")
    def «ord‸ers»(): ...
    @dg.asset(deps=[«orders»])
    def b(context):
        context.asset_partition_key_for_input("raw_«orders»")
    config = {"ops": {"raw__«orders»": {}, "orders": {}}}`));

test("references are what a rename edits, in presets and in files that nothing imports", async () => {
  const { references, expected } = await checkRename({
    "definitions.py": `import dagster as dg\n${orders}defs = dg.Definitions([«orders»])`,
    "draft.py": "import dagster as dg\n@dg.asset\ndef draft(«orders»):\n  return «orders»",
    "test_it.py": "def test_it():\n  import definitions as d\n  d.«orders»()",
    ".daglens/presets/orders/small.yaml": "ops:\n  '«orders»': {}",
  });
  expect(references).toEqual(expected);
});

test("text that may mean the asset is listed, and prose is not", async () => {
  const { doubts } = await checkRename({
    "definitions.py": `
      import dagster as dg
      TABLE = "«orders»"
      @dg.asset(name=TABLE)
      def load():
          """Loads orders."""
          write(TABLE)  # orders
      @dg.asset
      def report(«ord‸ers»):
          duckdb.sql("from orders")
          print(f"{«orders»} old_orders")`,
    "report.sql": "select *\nfrom orders",
  });
  expect(doubts.sort()).toEqual(["definitions.py:10", "definitions.py:7", "report.sql:2"]);
});

test.each([
  ["sum", "", "built-in"],
  ["sales", "def f(sales):\n  return orders", "in use near definitions.py:4"],
  ["sales", "x = [orders for sales in y]", "in use"],
  ["sales", "def f():\n  return sales", "in use"],
  ["sales", "def f():\n  import sales\n  return orders", "in use"],
  [
    "sales",
    "def make():\n  @dg.asset\n  def b(orders):\n    return sales\n  return b\nb = make()",
    "in use",
  ],
  [
    "sales",
    '@dg.asset(ins={"orders": dg.AssetIn(), "sales": dg.AssetIn("x")})\ndef b(**k): ...',
    "in use",
  ],
  ["sales", '@dg.asset(deps=["sales"])\ndef b(): ...', "in use"],
  ["sales", '@dg.op(name="sales")\ndef o(): ...\n@dg.job\ndef j():\n  o()', "in use"],
  [
    "sales",
    '@dg.asset(name="sales")\ndef b(): ...\ndefs = dg.Definitions([orders])',
    "already an asset",
  ],
  ["sales", "if old:\n  from legacy import orders", "imports something else"],
])("%s is refused beside %j", async (newName, rest, message) => {
  expect((await rename(orders + rest, newName)).outcome).toEqual({
    refusal: expect.stringContaining(message),
  });
});

test.each(["from assets import orders", "from assets import *"])(
  "a clash is found in a file that has %s",
  async (line) => {
    const { outcome } = await rename({
      "assets.py": `import dagster as dg\n${orders}`,
      "other.py": `from shop import sales\n${line}`,
    });
    expect(outcome).toEqual({ refusal: expect.stringContaining("other.py:1") });
  },
);

test("a name in a scope that the rename leaves alone is no clash", async () => {
  await checkRename(`${orders}def f(sales):\n  return sales, g(sales=1).sales`);
});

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
