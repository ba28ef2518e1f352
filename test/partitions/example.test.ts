import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../support/fixtures.ts";
import { Partitions } from "./driver.ts";

const read = (path: string) => readFileSync(new URL(path, import.meta.url), "utf8");

test("runs that share one DuckDB file lose no row and repeat none", async () => {
  const bikes = project({ "definitions.py": read("../../examples/bike-hire/definitions.py") });
  const range = ["--from", "2025-06-01", "--to", "2025-06-10", "--parallel", "4"];
  const config = ["--config-json", '{"ops": {"busiest_stations": {"config": {"stations": 1}}}}'];
  const { code, output } = await bikes.daglens("backfill", "--select", "*", ...range, ...config);
  expect(output).toContain("succeeded: 11 of 11 runs succeeded");
  expect(output.match(/busiest_stations succeeded/g)).toHaveLength(1);
  expect(code).toBe(0);
  expect((await bikes.daglens("runs", "show")).output).toMatch(/busiest_stations \| [\w ]+ \d+\n/);

  const counts = await bikes.script(`
    import duckdb
    warehouse = duckdb.connect("data/warehouse.duckdb")
    print(warehouse.sql("select count(*), count(distinct day) from trips").fetchall()[0])
  `);
  // Each day has 120 trips, of which 6 took no time.
  expect(counts).toBe("(1140, 10)");
});

test("Dagster 1.9 maps, batches, and tells of other tools' work", async () => {
  const old = project(
    { "definitions.py": read("pipelines.py"), unsound: "" },
    { environment: "dagster-1.9" },
  );
  const partitions = new Partitions(old);
  await old.script(`
    import dagster as dg
    from definitions import defs, is_sound
    instance = dg.DagsterInstance.get()
    assets = {asset.key.path[0]: asset for asset in defs.assets}
    dg.materialize([assets["raw"]], instance=instance, partition_key="2024-01-01")
    instance.wipe_assets([dg.AssetKey("raw")])
    dg.materialize([assets["checked"], is_sound], instance=instance, partition_key="2024-01-02", raise_on_error=False)
    instance.add_dynamic_partitions("customers", ["acme"])
  `);
  await partitions.backfill("daily,weekly", { from: "2024-01-08" });
  expect(await partitions.matrix("daily,weekly,raw,checked,invoices,grid")).toEqual({
    daily: ".......███████",
    weekly: ".█",
    raw: "...",
    checked: ".!.",
    is_sound: ".x.",
    invoices: ".",
    grid: "......",
  });
});
