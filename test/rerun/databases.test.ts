/** `--outdated` after a local database has lost what an IO manager stored in it. */
import { expect, test } from "vitest";
import { project } from "../support/fixtures.ts";
import { Workshop } from "./workshop.ts";

test("a dropped table and a deleted database are built again, and a locked one is not waited for", async () => {
  const shop = project({}, { kind: Workshop }) as Workshop;
  await shop.begin(`
    import sqlite3
    from dagster_duckdb import build_duckdb_io_manager
    from dagster._core.storage.db_io_manager import DbTypeHandler

    class Numbers(DbTypeHandler):
        supported_types = [int]
        def handle_output(self, context, place, value, connection):
            connection.execute(f"create or replace table {place.schema}.{place.table} as select {value}")
        def load_input(self, context, place, connection):
            return connection.execute(f"from {place.schema}.{place.table}").fetchone()[0]

    class Ledger(dg.IOManager):
        def handle_output(self, context, value):
            sqlite3.connect("data/ledger.db").execute(f"create table if not exists t as select {value}")
        def load_input(self, context): ...

    @dg.asset(io_manager_key="warehouse")
    def orders() -> int: return built("orders", 1)
    @dg.asset(io_manager_key="warehouse", key_prefix="old", name="orders")
    def old_orders() -> int: return built("old", 2)
    @dg.asset(io_manager_key="ledger")
    def total(): return built("total", 3)
    defs = dg.Definitions([orders, old_orders, total], resources={
        "warehouse": build_duckdb_io_manager([Numbers()]).configured({"database": "data/shop.duckdb"}),
        "ledger": Ledger()})`);
  await shop.run("*");
  await shop.expectBuilt("");

  const dropping = shop.startProgram(shop.python, [
    "-uc",
    "import duckdb; c = duckdb.connect('data/shop.duckdb'); c.execute('drop table public.orders'); print('dropped'); input()",
  ]);
  await expect.poll(() => dropping.output).toContain("dropped");
  await shop.expectBuilt("");
  dropping.child.stdin.end("\n");
  await dropping.exit;
  const { assets } = await shop.expectBuilt("orders");
  expect(assets.find(({ asset }) => asset === "orders")?.explanation).toMatch(
    /its table orders is gone from .*shop\.duckdb/,
  );

  // The file is there again by the time that the second table is asked about.
  shop.remove("data/shop.duckdb", "data/ledger.db");
  await shop.expectBuilt("orders total", { query: "orders,total" });
  await shop.expectBuilt("old");
  await shop.expectBuilt("");
});
