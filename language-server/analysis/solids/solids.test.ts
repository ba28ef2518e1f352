import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { graphOf, lineageOf } from "../../testing/graphs.ts";

const cases = join(import.meta.dirname, "../../../test/cases/solids");
const graphOfCase = (name: string) =>
  graphOf({ "definitions.py": readFileSync(join(cases, name, "definitions.py"), "utf8") });

test("keys on outputs are assets, and lineage stops at an output with no key", async () => {
  const graph = await graphOfCase("lineage-from-output-definitions");
  expect(lineageOf(graph)).toEqual([
    "almanac",
    "sea/levels",
    "sea/peak < sea/levels",
    "warning < sea/peak",
  ]);
  expect(graph.assets[0]).toMatchObject({
    group: "tides",
    inferred: { job: "tides", op: "gauge" },
  });
});

test("an IO manager names assets from an output's metadata", async () => {
  expect(lineageOf(await graphOfCase("lineage-from-io-manager"))).toEqual([
    "archive/cider_fruit < archive/harvest",
    "archive/harvest",
    "archive/invoice < archive/cider_fruit archive/table_fruit",
    "archive/table_fruit < archive/harvest",
  ]);
});

test("an input's own key comes before its manager's, and that before the output's", async () => {
  const graph = await graphOf(`
    class Store(dg.IOManager):
        def get_input_asset_key(self, context):
            return dg.AssetKey(["read", context.name])
    @dg.io_manager
    def store(_): return Store()
    @dg.solid(output_defs=[dg.OutputDefinition(asset_key=dg.AssetKey("raw"))])
    def fetch(): ...
    @dg.solid(
        input_defs=[dg.InputDefinition("left", asset_key=dg.AssetKey("own"))],
        output_defs=[dg.OutputDefinition(asset_key=dg.AssetKey("joined"))],
    )
    def join(left, right): ...
    @dg.pipeline(mode_defs=[dg.ModeDefinition(resource_defs={"io_manager": store})])
    def load():
        rows = fetch()
        join(rows, rows)
  `);
  expect(lineageOf(graph)).toEqual(["joined < own read/right", "raw"]);
});

test("a pipeline lists its modes and presets", async () => {
  expect((await graphOfCase("modes-and-presets")).jobs).toMatchObject([
    { pipeline: { modes: ["bench", "field"], presets: ["roof", "reading_only"] } },
  ]);
});

test("partition sets and schedules find their pipeline by its name", async () => {
  const { jobs, schedules } = await graphOfCase("partition-set-and-schedule");
  expect(jobs).toMatchObject([
    { pipeline: { partitionSets: ["regions", "every_dawn_partitions"] } },
  ]);
  expect(schedules).toMatchObject([
    { name: "every_dawn", cron: ["30 6 * * *"], timezone: "UTC", job: "census" },
  ]);
});

test.for([
  ["hourly_schedule", "execution_time=time(3, 25)", "25 * * * *"],
  ["weekly_schedule", "execution_day_of_week=2", "0 0 * * 2"],
  ["monthly_schedule", "execution_time=time(hour=4)", "0 4 1 * *"],
])("%s gives its cron string and its partitions", async ([decorator, argument, cron]) => {
  const { jobs, schedules } = await graphOf(`
    from datetime import datetime, time
    from dagster_slack import slack_on_failure
    @dg.success_hook
    def cheer(_): ...
    @cheer
    @slack_on_failure("#data")
    @dg.pipeline
    def load(): ...
    @dg.${decorator}("load", datetime(2021, 3, 1), ${argument})
    def tick(date): return {}
    @dg.repository
    def all(): return [load, tick]
  `);
  expect(schedules).toMatchObject([{ cron: [cron], job: "load" }]);
  const period = decorator.replace("_schedule", "");
  expect(jobs[0].partitions?.summary).toBe(`${period} from 2021-03-01 (UTC)`);
});
