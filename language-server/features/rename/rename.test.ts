import { expect, test } from "vitest";
import type { Location } from "vscode-languageserver";
import { baseName } from "../../../common/project/paths.ts";
import { covers } from "../../analysis/syntax/source.ts";
import type { Sources } from "../../testing/graphs.ts";
import { marked, placeNames } from "../../testing/markers.ts";
import { referencesAt } from "../navigation/references.ts";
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
  const doubts = outcome.doubts.map(({ file, start }) => `${baseName(file)}:${start.line + 1}`);
  return { doubts, references: placeNames(references), expected };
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
  "def make(name):\n  @dg.asset(name=name)\n  def b(«orders»): ...",
  "@dg.asset(name=lookup())\ndef b(«orders»): ...\ndefs = dg.Definitions([«orders», b])",
  "@dg.asset_check(asset=«orders»)\ndef c(context, «orders»):\n  return «orders».ok",
  '@dg.asset_check(asset="x", additional_ins={"orders": dg.AssetIn("«orders»")})\ndef c(orders): ...',
  '@dg.multi_asset(specs=[dg.AssetSpec("b", deps=[«orders»])], ins={"a": dg.AssetIn(key=["«orders»"])})\ndef f(a): ...',
  '@dg.asset_check(asset="x", additional_deps=["«orders»"])\ndef c(orders): ...',
  '@dg.multi_asset(specs=[dg.AssetSpec("b", deps=["«orders»"])])\ndef f(«orders»): ...',
  '@dg.multi_asset(specs=[dg.AssetSpec("b", deps=[«orders»])], ins={"«orders»": dg.AssetIn()})\ndef f(«orders»): ...',
  'import dagstermill\nn = dagstermill.define_dagstermill_asset("n", deps=["«orders»"], ins={"a": dg.AssetIn("«orders»")})',
  '@dg.sensor(target="«orders»*")\ndef s():\n  yield dg.RunRequest(asset_selection=[dg.AssetKey("«orders»")])',
  'deps = []\ndeps.append("«orders»")\n@dg.asset(deps=deps)\ndef b(): ...',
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
      def load(context):
          """Loads orders."""
          context.log.info(f"Loading {TABLE}")  # orders
      @dg.asset
      def report(«ord‸ers»):
          duckdb.sql("from orders")
          print(f"{«orders»} old_orders")`,
    "report.sql": "-- All orders\nfrom orders",
    Makefile: "run:\n\tdagster asset materialize --select orders",
  });
  expect(doubts.sort()).toEqual(["Makefile:2", "definitions.py:10", "report.sql:2"]);
});

test("a line that is left is pointed at where it will lie", async () => {
  const { outcome } = await rename(`${orders}x = orders, "orders"`, "sale");
  expect(outcome).toMatchObject({ doubts: [{ start: { character: 'x = sale, "'.length } }] });
});

test("Python names whose origin cannot be read are listed", async () => {
  const { doubts } = await checkRename({
    "definitions.py": `import dagster as dg\n${orders}@dg.asset\ndef report(«orders»): ...`,
    "test_it.py": "from old.place import orders\ndef test(fn, m):\n  fn(orders=1)\n  m.orders",
  });
  expect(doubts.sort()).toEqual(["test_it.py:1", "test_it.py:3", "test_it.py:4"]);
});

test.each([
  'if os.getenv("PROD"):\n  @dg.asset\n  def b(orders): ...\nelse:\n  @dg.asset\n  def b(«orders»): ...',
  "@dg.op\n\ndef b(orders): ...\nc = dg.AssetsDefinition.from_op(b, internal_asset_deps=deps)",
  '@dg.asset(ins={"«orders»": dg.AssetIn()})\ndef b(**given):\n  return build(**given)',
])("an input that the graph does not show is listed in %j", async (reader) => {
  const others = `@dg.op\ndef plain(orders): ...\n@dg.asset(ins={"orders": dg.AssetIn("x")})\ndef other(\n  orders): ...`;
  const { doubts } = await checkRename({
    "definitions.py": `import dagster as dg, os\n${orders}${reader}`,
    "others.py": `import dagster as dg\n${others}`,
  });
  expect(doubts).toEqual(["definitions.py:6", "others.py:4"]);
});

test("config that may mean a step of another job is refused", async () => {
  const job = '@dg.job(config={"ops": {"orders": {}}})\ndef j():\n  load.alias("orders")()';
  const defs = "defs = dg.Definitions([orders], jobs=[j])";
  expect((await rename(`${orders}@dg.op\ndef load(): ...\n${job}\n${defs}`)).outcome).toEqual({
    refusal: expect.stringContaining("may also mean the step at definitions.py:8"),
  });
});

test("imports are followed through packages, stars and wrappers", () =>
  checkRename({
    "definitions.py": `
      import dagster as dg, shop
      from shop import *
      defs = dg.Definitions([«orders», shop.«orders»])`,
    "shop/__init__.py": `
      from .orders import «orders»
      __all__ = []
      __all__.append('«orders»')`,
    "shop/orders.py": `import dagster as dg\n${orders}`,
    "shop/own.py": "from .orders import *\norders = 1",
    "shop/tests/test_it.py": "from orders import «orders» as «orders»\n«orders»()",
    "wrapped.py": "from shop import «orders»\n«orders» = tracing.wrap(«orders»)",
    "user.py": "from wrapped import «orders»",
  }));

test("a location that shares the asset's code follows, and one with its own does not", () =>
  checkRename({
    "workspace.yaml": `load_from:\n${["a", "b", "c"].map((each) => `  - python_file: ${each}.py\n`).join("")}`,
    "shared.py": `import dagster as dg\n${orders}`,
    "a.py": "import dagster as dg\nfrom shared import «orders»\ndefs = dg.Definitions([«orders»])",
    "b.py": `
      import dagster as dg
      from shared import «orders»
      defs = dg.Definitions([«orders»], jobs=[dg.define_asset_job("j", "«orders»")])`,
    "c.py": "import dagster as dg\n@dg.asset\ndef orders(): ...",
  }));

test("a component's keys follow", () =>
  checkRename({
    "pyproject.toml":
      '[tool.dg]\ndirectory_type = "project"\n[tool.dg.project]\nroot_module = "shop"',
    "shop/__init__.py": "",
    "shop/definitions.py": `
      import dagster as dg, shop.defs
      defs = dg.components.load_defs(shop.defs)`,
    "shop/defs/__init__.py": "",
    "shop/defs/raw.py": `import dagster as dg\n${orders}`,
    "shop/defs/script/defs.yaml": `
      type: dagster.PythonScriptComponent
      attributes:
        execution:
          path: run.py
        assets:
          - key: report
            deps:
              - «orders»`,
  }));

test.each([
  "defs = dg.Definitions([«ord‸ers»])",
  "@dg.asset\ndef b(«orders»):\n  return «orders‸».total",
  '@dg.asset\ndef b(context, «orders»):\n  context.asset_key_for_input("«‸orders»")',
  '@dg.asset_check(asset=«orders»)\ndef c(«ord‸ers»): ...\nconfig = {"ops": {"«orders»_c": {}}}',
  '@dg.asset_check(asset=«orders»)\ndef c(): ...\nconfig = {"ops": {"«ord‸ers»_c": {}}}',
])("a rename and a search can start in %j", async (use) => {
  const { references, expected } = await checkRename(orders.replace("‸", "") + use);
  expect(references).toEqual(expected);
});

test.each([
  `@dg.graph_multi_asset(outs={"«ord‸ers»": dg.AssetOut(), "b": dg.AssetOut()})
def load():
  return {"«orders»": one(), "b": two()}`,
  `@dg.multi_asset(outs={"orders": dg.AssetOut.from_spec(dg.AssetSpec("«ord‸ers»"))})
def load():
  yield dg.Output(1, "orders")`,
  `@dg.op
def «orders»(): ...
made = dg.AssetsDefinition.from_op(«orders»)
@dg.asset
def b(«ord‸ers»): ...`,
  `def make(name):
  @dg.asset(name=name, description=f"All {name}")
  def table(): ...
  return table
defs = dg.Definitions([make(each) for each in ["«ord‸ers»", "people"]])`,
])("the asset of %j is renamed", async (source) => {
  await checkRename(source);
});

test.each([
  'TABLE = "ord‸ers"\n@dg.asset(name=TABLE)\ndef load():\n  return sql(f"from {TABLE}")',
  'TABLE = "ord‸ers"\n@dg.asset(name=TABLE)\ndef load(): ...\nrows = open(f"{TABLE}.csv")',
  'def make(name):\n  @dg.asset(name=name)\n  def a(): return QUERIES[name]\n  return a\ndefs = dg.Definitions([make("ord‸ers")])',
  `${orders}USED = ["orders"]\n@dg.asset(deps=USED)\ndef b(): [sql(each) for each in USED]`,
  `${orders}import dagstermill as dm\ndm.define_dagstermill_asset("n", ins={"orders": dg.AssetIn()})`,
  'class T:\n  A = "ord‸ers"\n@dg.asset(name=T.A)\ndef load(): sql(T.A)',
])("a string that names more than the asset is refused in %j", async (source) => {
  expect((await rename(source)).outcome).toEqual({
    refusal: expect.stringMatching(/by hand: its name at \S+ is also used by definitions.py:[4-6]/),
  });
});

test.each([
  [
    "sales",
    `${orders}defs = dg.Definitions([orders], jobs=[dg.define_asset_job("j", 'key:"ord*"')])`,
    "the job j",
  ],
  [
    "sales",
    'defs = dg.Definitions([dg.AssetSpec([*prefix, "ord‸ers"]) for prefix in [[], ["raw"]]])',
    "the asset raw/orders",
  ],
  ["_context", `${orders}@dg.asset\ndef b(orders): ...`, "what the asset b depends on"],
  [
    "sales",
    'N = "ord‸ers"\n@dg.asset(name=N)\ndef a(): ...\n@dg.asset(name=f"{N}_clean")\ndef b(): ...',
    "the asset orders_clean",
  ],
  [
    "sales",
    `${orders}@dg.asset(key=["raw", "sales"])\ndef a(): ...\n@dg.asset(deps=["sales"])\ndef b(): ...`,
    "what the asset b depends on",
  ],
])("%s is refused where it would change more than the key in %j", async (name, source, changed) => {
  expect((await rename(source, name)).outcome).toEqual({
    refusal: `Renaming orders to ${name} would also change ${changed}.`,
  });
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

test("an op in another location is no clash", () =>
  checkRename({
    "workspace.yaml": "load_from:\n  - python_file: a.py\n  - python_file: b.py\n",
    "a.py": `import dagster as dg\n${orders}defs = dg.Definitions([«orders»])`,
    "b.py": `
      import dagster as dg
      @dg.multi_asset(specs=[dg.AssetSpec("totals", deps=["«orders»"])])
      def sales(): ...
      defs = dg.Definitions([sales])`,
  }));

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
])("%s is refused", async (_, source, newName, message) => {
  expect((await rename(source, newName)).outcome).toEqual({
    refusal: expect.stringContaining(message),
  });
});

test.each([
  "@dg.asset\ndef orders():\n  ro‸ws = 1",
  "@dg.asset\ndef orders():\n  ord‸ers = 1",
  '@dg.asset(name="orders")\ndef ord‸ers(): ...',
])("the name in %j is left to the Python extension", async (source) => {
  expect((await rename(source)).outcome).toBeUndefined();
});
