import { join } from "node:path";
import { expect, test } from "vitest";
import { packCodeKeys } from "../../common/model/code-key.ts";
import { openWorkspace } from "../../language-server/open.ts";
import { Partitions } from "../partitions/driver.ts";
import { sharedProject } from "../support/fixtures.ts";
import { dedent } from "../support/project.ts";
import { reasons } from "./reasons.ts";

const module = (body: string) => `import dagster as dg\n${dedent(body)}\n`;

// Each test has a module of its own, and its assets' names begin with that one's.
const modules = {
  shop: `
    from rates import convert
    @dg.asset
    def shop_orders(): return convert(1)
    @dg.asset
    def shop_total(shop_orders): return shop_orders
    @dg.asset
    def shop_report(shop_total): return shop_total
    @dg.asset
    def shop_staff(): return 2`,
  typed: `
    def factor(): return 2
    @dg.asset
    def typed_value(): return factor()`,
  tuned: `
    class Size(dg.Config):
        rows: int = 1
    @dg.asset
    def tuned_first(config: Size): return config.rows
    @dg.asset
    def tuned_second(config: Size): return config.rows`,
  daily: `
    days = dg.DailyPartitionsDefinition(start_date="2024-01-01", end_date="2024-01-04")
    def clean(): return 1
    @dg.asset
    def daily_prices() -> None: ...
    @dg.asset(partitions_def=days)
    def daily_raw() -> None: clean()
    @dg.asset(partitions_def=days, deps=[daily_raw, daily_prices])
    def daily_priced() -> None: ...`,
  slow: `
    import os, time
    def hold(name):
        gate = os.environ["HOME"] + os.sep + name
        open(gate, "w").write("held")
        while os.path.exists(gate): time.sleep(0.01)
    @dg.asset
    def slow_parent(): return time.time()
    @dg.asset
    def slow_child(slow_parent): hold("child")`,
  query: `
    from pathlib import Path
    from slow import hold
    @dg.asset
    def query_rows():
        hold("query")
        return (Path(__file__).parent / "rows.sql").read_text()`,
  graphed: `
    import time
    from slow import hold
    @dg.asset
    def graphed_parent(): return time.time()
    @dg.op
    def read(value):
        hold("graph")
        return value
    @dg.op
    def write(value): return value
    @dg.graph_asset
    def graphed_child(graphed_parent): return write(read(graphed_parent))`,
  joint: `
    @dg.multi_asset(specs=[dg.AssetSpec("joint_a"), dg.AssetSpec("joint_b", deps=["joint_a"])])
    def both():
        import time
        yield dg.MaterializeResult(asset_key="joint_a")
        time.sleep(0.02)
        yield dg.MaterializeResult(asset_key="joint_b")`,
  foreign: `
    @dg.asset
    def foreign_table(): return 1`,
};

const names = Object.keys(modules).join(", ");
const project = sharedProject({
  ...Object.fromEntries(
    Object.entries(modules).map(([name, body]) => [`${name}.py`, module(body)]),
  ),
  "definitions.py": module(`
    import ${names}
    defs = dg.Definitions(assets=dg.load_assets_from_modules([${names}]))`),
  "rates.py": "def unused(): return 0\n\ndef convert(amount): return amount * 2\n",
  "rows.sql": "select 1",
});

async function build(what: Parameters<typeof project.run>[0]) {
  expect((await project.run(what)).summary.state).toBe("succeeded");
}

/** Does something while the run's step is held. */
async function during(what: string, gate: string, act: () => unknown) {
  const run = await project.launch(what);
  await expect.poll(() => project.read(`../${gate}`)).toBe("held");
  await act();
  project.remove(`../${gate}`);
  expect((await project.ended(run)).summary.state).toBe("succeeded");
}

test("an edit of a helper reaches its asset and all below, until it is undone or built", async () => {
  await build("key:shop_*");
  // At once, before the analyser has been asked about the run.
  project.edit("rates.py", "amount * 2", "amount * 3");
  const edited = "rates.py: convert was edited";
  const below = `shop_orders is outdated (${edited})`;
  const all = { shop_orders: edited, shop_total: below, shop_report: below };
  expect(await reasons(project, "shop")).toEqual(all);

  const { output } = await project.daglens("status", "shop_orders", "shop_total");
  expect(output).toMatch(/shop_orders .* outdated .* rates.py: convert was edited \(rates.py:3\)/);
  const [row] = JSON.parse((await project.daglens("status", "shop_orders", "--json")).output);
  expect(row).toMatchObject({
    state: "outdated",
    outdated: {
      reason: "code",
      message: edited,
      place: { file: join(project.root, "rates.py"), line: 2 },
    },
  });

  project.edit("rates.py", "amount * 3", "amount*2  # As before.");
  project.edit("rates.py", "return 0", "return None");
  expect(await reasons(project, "shop")).toEqual({});

  project.edit("rates.py", "amount*2", "amount * 4");
  await build("shop_orders");
  expect(await reasons(project, "shop")).toEqual({
    shop_total: "shop_orders is newer",
  });
});

test("an editor's unsaved text counts for that editor alone", async () => {
  await build("typed_value");
  expect(await reasons(project, "typed")).toEqual({});
  const { location, root } = project;
  const workspace = await openWorkspace({ folders: [root], locations: [location] });
  workspace.setText(join(root, "typed.py"), project.read("typed.py").replace("2", "3"));
  const keys = packCodeKeys(workspace.locations[0]!.codeKeys());
  await (await project.runner()).calls.draftKeys({ editor: "mine", location, keys });
  expect(await reasons(project, "typed", "mine")).toEqual({
    typed_value: "typed.py: factor was edited",
  });
  expect(await reasons(project, "typed", "other")).toEqual({});
});

test("an edit of a config file outdates only the asset that it concerns", async () => {
  const ops = (second: number) =>
    `ops:\n  tuned_first: {config: {rows: 5}}\n  tuned_second: {config: {rows: ${second}}}\n`;
  project.write({ "sizes.yaml": ops(6) });
  const selection = { kind: "query", query: "key:tuned_*" } as const;
  await build({ selection, configFiles: [join(project.root, "sizes.yaml")] });
  project.write({ "sizes.yaml": `# Small.\n${ops(7)}` });
  expect(await reasons(project, "tuned")).toEqual({
    tuned_second: "its config in sizes.yaml was edited",
  });
  project.remove("sizes.yaml");
  expect(await reasons(project, "tuned")).toEqual({});
});

test("each partition has its own reason, and a backfill takes those that have one", async () => {
  const partitions = new Partitions(project);
  const matrix = () => partitions.matrix("key:daily_*");
  await build("daily_prices");
  await partitions.backfill("daily_raw,daily_priced", { to: "2024-01-02" });
  expect(await matrix()).toEqual({ daily_raw: "██.", daily_priced: "██.", daily_prices: "█" });

  project.edit("daily.py", "return 1", "return 2");
  await partitions.backfill("daily_raw", { to: "2024-01-01" });
  expect(await matrix()).toEqual({ daily_raw: "█o.", daily_priced: "oo.", daily_prices: "█" });
  const { output } = await project.daglens("status", "daily_priced");
  expect(output).toContain(
    "outdated 2024-01-01: daily_raw is newer; " +
      "outdated 2024-01-02: daily_raw is outdated (daily.py: clean was edited)",
  );

  await partitions.backfill("daily_raw,daily_priced", { only: ["outdated"] });
  expect(await matrix()).toEqual({ daily_raw: "██.", daily_priced: "██.", daily_prices: "█" });
  await build("daily_prices");
  expect(await matrix()).toMatchObject({ daily_raw: "██.", daily_priced: "oo." });
});

test.for([
  ["an op", "slow", "child"],
  ["a graph's first op", "graphed", "graph"],
])("a parent that is rebuilt while %s of its child runs is newer", async ([, name = "", gate]) => {
  await build(`${name}_parent`);
  await during(`${name}_child`, gate!, () => build(`${name}_parent`));
  expect(await reasons(project, name)).toEqual({ [`${name}_child`]: `${name}_parent is newer` });
});

test("a file that changes while its step runs leaves the result outdated, whatever it says later", async () => {
  await during("query_rows", "query", () => project.write({ "rows.sql": "select 2" }));
  expect(await reasons(project, "query")).toEqual({ query_rows: "rows.sql was edited" });
  project.write({ "rows.sql": "select 1" });
  expect(await reasons(project, "query")).toEqual({ query_rows: "rows.sql was edited" });
  await during("query_rows", "query", () => undefined);
  expect(await reasons(project, "query")).toEqual({});
});

test("an asset is not outdated by a parent that its own step builds", async () => {
  await build("key:joint_*");
  expect(await reasons(project, "joint")).toEqual({});
});

test("a materialization that another tool recorded is fresh until the next edit", async () => {
  await build("foreign_table");
  project.edit("foreign.py", "return 1", "return 2");
  expect(await reasons(project, "foreign")).toHaveProperty("foreign_table");
  await project.succeed("report", "foreign_table");
  expect(await reasons(project, "foreign")).toEqual({});
  project.edit("foreign.py", "return 2", "return 3");
  expect(await reasons(project, "foreign")).toEqual({
    foreign_table: "foreign.py: foreign_table was edited",
  });
});
