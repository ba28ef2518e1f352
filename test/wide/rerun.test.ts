import { globSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { command } from "../compare/driver.ts";
import { testRandomReruns } from "../rerun/random-edits.ts";
import { testStories } from "../rerun/stories.ts";
import { Workshop } from "../rerun/workshop.ts";
import { componentProject, dbtComponent, dbtProject, rowsOf, withDbt } from "../support/dbt.ts";
import { project } from "../support/fixtures.ts";
import { dedent } from "../support/project.ts";

for (const seed of [1, 2, 3]) testRandomReruns(60, seed);

describe("on the oldest Dagster", () => testStories("dagster-1.9"));

test("what a library writes natively reruns the children, and a query alone does not", async () => {
  const writers = {
    polars: 'frame().write_parquet("data/a.parquet")',
    sink: 'frame().lazy().sink_csv(path="data/a.csv")',
    parts: 'frame().write_parquet("data/parts", partition_by="n")',
    arrow: 'pq.write_table(frame().to_arrow(), "data/b.parquet")',
    arrow_csv: 'write_csv(frame().to_arrow(), "data/b.csv")',
    arrow_file: 'pa.ipc.new_file(pa.OSFile("data/c", "wb"), frame().to_arrow().schema).close()',
    copy: `duckdb.sql(f"copy (select {N}) to 'data/c.csv'")`,
    relation: 'duckdb.sql(f"select {N}").write_parquet("data/d.parquet")',
    attach: `duckdb.connect().execute(f"attach 'data/e.db'; create or replace table e.t as select {N}").close()`,
    append: 'open("data/f.csv", "a").write(f"{N}")',
  };
  const readers = {
    text: "frame().write_csv()",
    buffer: "pq.write_table(frame().to_arrow(), pa.BufferOutputStream())",
    query: 'duckdb.sql(f"select {N}").fetchall()',
  };
  const assets = Object.entries({ ...writers, ...readers }).map(
    ([name, body]) => `
@dg.asset
def ${name}():
    ${body}
    return {"rows": 1, "state": "done"}
@dg.asset
def of_${name}(${name}): built("${name}")`,
  );
  const shop = project({}, { kind: Workshop }) as Workshop;
  await shop.begin(`
import duckdb, polars as pl, pyarrow as pa, pyarrow.parquet as pq
from pyarrow.csv import write_csv
N = 1
def frame(): return pl.DataFrame({"n": [N], "m": [0]})${assets.join("")}`);
  await shop.run("*");
  shop.change("N = 1", "N = 2");
  await shop.expectBuilt(Object.keys(writers).sort().join(" "));
});

test("dbt builds only the models that changed, and their children", async () => {
  const table = '{{ config(materialized="table") }}';
  const models = {
    orders: `${table} select 2 as amount`,
    totals: `${table} select amount * 2 as total from {{ ref("orders") }}`,
    report: `${table} select total from {{ ref("totals") }}`,
    staff: `${table} select 3 as heads`,
  };
  const shop = project(
    {
      ...dbtProject(models),
      ...componentProject({ dbt: dbtComponent }),
      "dbt/models/schema.yml":
        "models: [{name: report, columns: [{name: total, tests: [not_null]}]}]",
    },
    { ...withDbt, kind: Workshop },
  ) as Workshop;
  const built = async () => {
    const command = shop.start(["materialize", "*", "--outdated"]);
    const code = await command.exit;
    const lines = command.output.matchAll(/^ {2}(?:materialized|check) (\w+)/gm);
    return { code, built: [...lines].map(([, name]) => name).sort() };
  };
  await shop.keepRunner();
  const check = "not_null_report_total";
  expect(await built()).toEqual({ code: 0, built: [check, "orders", "report", "staff", "totals"] });
  expect(await built()).toEqual({ code: 0, built: [] });

  shop.edit("dbt/models/totals.sql", "* 2", "* 3");
  expect(await built()).toEqual({ code: 0, built: [check, "report", "totals"] });
  expect(await rowsOf(shop, "report")).toEqual([["6"]]);

  shop.edit("dbt/models/totals.sql", "amount", "amout");
  shop.edit("dbt/models/staff.sql", "3", "4");
  expect(await built()).toEqual({ code: 1, built: ["staff"] });
  shop.edit("dbt/models/totals.sql", "amout", "amount");
  expect(await built()).toEqual({ code: 0, built: [check, "report", "totals"] });
  expect(await built()).toEqual({ code: 0, built: [] });
});

test("a table of dbt's or dlt's is built again once it is dropped, or its file is deleted", async () => {
  const shop = project(
    {
      ...dbtProject({
        orders: '{{ config(materialized="table", alias="Sold") }} select 2 as amount',
        staff: "select 3 as heads",
      }),
      ...componentProject({ dbt: dbtComponent }),
      "src/shop/defs/till.py": dedent(`
        import dagster as dg, dlt
        from dagster_dlt import DagsterDltResource, dlt_assets

        @dlt.source
        def till():
            yield dlt.resource([{"item": "tea"}], name="Sales", write_disposition="replace")
            yield dlt.resource([], name="nothing")

        @dlt_assets(dlt_source=till(), dlt_pipeline=dlt.pipeline("loads", destination="duckdb", dataset_name="RawData"))
        def loads(context: dg.AssetExecutionContext):
            yield from DagsterDltResource().run(context=context)`),
    },
    withDbt,
  );
  const gone = async (...flags: string[]) => {
    const { stdout, stderr, code } = await command(
      shop,
      "materialize",
      "*",
      "--outdated",
      "--json",
      ...flags,
    );
    expect(code, stderr).toBe(0);
    const { assets } = JSON.parse(stdout) as { assets: Record<string, string>[] };
    return assets.flatMap(({ asset, reason }) => (reason === "gone" ? asset! : [])).sort();
  };
  await shop.keepRunner();
  await shop.succeed("materialize", "*");
  const [ofDbt] = globSync("dbt/*.duckdb", { cwd: shop.root });
  expect(await gone("--dry-run")).toEqual([]);

  shop.remove(ofDbt!, "loads.duckdb");
  expect(await gone()).toEqual(["dlt_till_Sales", "dlt_till_nothing", "orders", "staff"]);
  expect(await gone("--dry-run")).toEqual([]);

  const drop = "import duckdb, sys; duckdb.connect(sys.argv[1]).execute(sys.argv[2])";
  await shop.script(drop, ofDbt!, "drop table sold");
  await shop.script(drop, "loads.duckdb", "drop table raw_data.sales");
  expect(await gone("--dry-run")).toEqual(["dlt_till_Sales", "orders"]);
});
