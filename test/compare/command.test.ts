/** `materialize --compare` and `compare`, on each kind of value and each way that a run can end. */
import { describe, expect, test } from "vitest";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { project } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";
import { command, compared, startComparing } from "./driver.ts";

const oneOfEach = { before: 3, after: 3, added: 1, removed: 1, changed: 1 };

test("every kind of table is compared, and the last comparison takes another key", async () => {
  const it = project(
    definitions(`
      import pandas as pd, polars as pl, pyarrow as pa
      from dagster_duckdb import build_duckdb_io_manager
      from dagster._core.storage.db_io_manager import DbTypeHandler

      def rows(): return [(1, "tea", 3), (2, "jam", 4), (3, "bun", 5)]
      def frame(): return pd.DataFrame(rows(), columns=["id", "item", "price"])

      class Frames(DbTypeHandler):
          supported_types = [pd.DataFrame]
          def handle_output(self, context, place, value, connection):
              connection.execute(f"create or replace table {place.schema}.{place.table} as from value")
          def load_input(self, context, place, connection):
              return connection.execute(f"from {place.schema}.{place.table}").df()

      @dg.asset
      def indexed(): return frame().set_index("item")
      @dg.asset
      def in_polars(): return pl.from_pandas(frame())
      @dg.asset
      def in_arrow(): return pa.Table.from_pandas(frame())
      def stored(name):
          @dg.asset(name=name, io_manager_key="warehouse")
          def table() -> pd.DataFrame: return frame()
          return table
      def written(ending, **options):
          @dg.asset(name=f"as_{ending}")
          def file():
              getattr(frame(), f"to_{ending}")(f"shop.{ending}", index=False, **options)
              return dg.MaterializeResult(metadata={"path": f"shop.{ending}"})
          return file

      defs = dg.Definitions(
          [indexed, in_polars, in_arrow, stored("one"), stored("two"), written("csv"), written("parquet"), written("json", orient="records")],
          resources={"warehouse": build_duckdb_io_manager([Frames()]).configured({"database": "shop.duckdb"})})`),
  );
  await it.keepRunner();
  const first = await compared(it, "*");
  expect(Object.keys(first.values)).toHaveLength(8);
  for (const value of Object.values(first.values))
    expect(value, value.asset).toMatchObject({ firstBuild: true, rows: { before: 0, added: 3 } });

  it.edit("definitions.py", `(2, "jam", 4), (3, "bun", 5)`, `(9, "\\x1b[2J", 5), (2, "jam", 4.5)`);
  const { code, values, stderr } = await compared(it, "*");
  expect([code, Object.keys(values)]).toEqual([0, Object.keys(first.values)]);
  expect(stderr).toContain("succeeded");
  for (const value of Object.values(values)) {
    expect(value, value.asset).toMatchObject({
      key: [value.asset === "indexed" ? "item" : "id"],
      rows: oneOfEach,
      columns: { added: [], removed: [], retyped: ["price"] },
      examples: { changed: [{ before: { price: "4" }, after: { price: "4.5" } }] },
    });
  }

  await it.stopRunner();
  expect((await command(it, "compare", "in_polars", "--key", "id,item")).stdout).toBe(
    `in_polars: 1 row changed, 1 added, 1 removed; 1 column retyped
  3 rows. Key: id, item.

  Column  Change           Type             Nulls  Distinct  Range
  id                       Int64                             1 to 3 → 1 to 9
  price   retyped, 1 cell  Int64 → Float64

     id  item  price
  ~  2   jam   4 → 4.5

     id  item  price
  +  9   ␛[2J  5.0

     id  item  price
  -  3   bun   5
`,
  );
  expect((await command(it, "compare", "one", "--no-key")).stdout).toContain(
    "2 rows added, 2 removed",
  );
  expect(await command(it, "compare", "one", "--key", "itme")).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/no column "itme".*item/),
  });
});

describe("plain values", () => {
  const shop = () =>
    project(
      definitions(`
        import os, time
        def price(day): return 3
        def is_broken(): return False

        @dg.asset(partitions_def=dg.StaticPartitionsDefinition(["mon", "tue"]))
        def daily(context):
            return int(price(context.partition_key))
        @dg.asset
        def menu(): return {"tea": price("any")}
        @dg.asset
        def steady(): return "same"
        @dg.asset
        def sent(menu) -> None: ...
        @dg.asset
        def report(menu):
            while os.path.exists("hold"):
                note("holding")
                time.sleep(0.05)
            assert not is_broken()
            return len(menu)`),
    );

  test("get a text diff, by partition, and only what is outdated is looked at", async () => {
    const it = shop();
    await it.keepRunner();
    await it.succeed("materialize", "daily", "--partition", "tue");
    await it.succeed("materialize", "*", "--partition", "mon");
    it.edit("definitions.py", "return 3", "return 4");
    const { values, stderr } = await compared(it, "*", "--partition", "tue", "--outdated");
    expect(Object.keys(values).sort()).toEqual(["daily tue", "menu", "report"]);
    expect(values["daily tue"]).toMatchObject({ key: [], rows: { added: 1 }, diff: "-3\n+4" });
    expect(values.report).toMatchObject({ rows: { added: 0, removed: 0 }, diff: "" });
    expect(stderr).toMatch(/sent: not compared\. .*no value/);
    expect(stderr).not.toContain("steady: ");
    expect(
      JSON.parse((await command(it, "compare", "sent", "--json", "--list-all")).stdout),
    ).toMatchObject([
      {
        asset: "sent",
        rows: null,
        state: "not-compared",
        reason: expect.stringContaining("no value"),
      },
    ]);
    expect(await compared(it, "menu", "--outdated")).toMatchObject({ code: 0, stdout: "[]\n" });

    it.edit("definitions.py", "return int(", "return str(");
    const retyped = await compared(it, "daily", "--partition", "tue");
    expect(retyped.values["daily tue"]!.columns.retyped).toEqual(["value"]);
  });

  test("are compared as far as a failed or a canceled run got", async () => {
    const it = shop();
    await it.run("menu,report");
    it.edit("definitions.py", "return 3", "return 4");
    it.edit("definitions.py", "return False", "return True");
    const failed = await command(it, "materialize", "menu,report", "--compare");
    expect(failed.code).toBe(1);
    expect(failed.stdout).toMatch(
      /The run failed.*\nmenu: .*\n {2}- {'tea': 3}\n {2}\+ {'tea': 4}\n\nreport: not rebuilt\n$/,
    );

    expect(JSON.parse((await command(it, "compare", "--json", "--list-all")).stdout)).toMatchObject(
      [
        { asset: "menu", rows: { added: 1 } },
        { asset: "report", rows: null, state: "not-built" },
      ],
    );

    it.edit("definitions.py", "return 4", "return 5");
    it.write({ hold: "" });
    const { id, run } = await startComparing(it, "menu,report");
    await expect.poll(() => it.notes()).toContain("holding");
    const { calls } = await it.runner();
    await calls.cancel(run);
    expect(valueOf(await calls.comparison({ id }))).toMatchObject({
      run: { state: "canceled" },
      values: [{ rows: { added: 1 } }, { kind: "not-built" }],
    });
  });
});

test("a value past the limit does not stop the run, and the code is imported once", async () => {
  const it = project(
    definitions(`
      NAME = "importing"
      @dg.asset
      def huge(): return range(10**10)
      @dg.asset
      def small(): return 1`),
  );
  await it.run("*");
  it.edit("definitions.py", `"importing"`, `"again"`);
  const { code, values, stderr } = await compared(it, "*");
  expect([code, Object.keys(values)]).toEqual([0, ["small"]]);
  expect(stderr).toMatch(/huge: not compared\. The old value was not kept\. .*500,000,000/);
  expect(stderr.match(/Importing/g)).toHaveLength(1);
});
