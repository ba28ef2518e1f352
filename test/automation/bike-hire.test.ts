/** The bike-hire example, extended in the ways that a first pipeline usually grows. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { root as checkout } from "../../scripts/setup/checkout.ts";
import { sharedProject } from "../support/fixtures.ts";
import { dedent, states } from "../support/project.ts";
import { Automated } from "./automated.ts";

const example = readFileSync(join(checkout, "examples", "bike-hire", "definitions.py"), "utf8");
const project = sharedProject({}, { environment: "dbt", env: { DO_NOT_TRACK: "1" } });
const automated = new Automated(project);

function refresh(day: string) {
  return project.run({
    selection: { kind: "job", name: "refresh" },
    partition: { kind: "key", key: day },
  });
}

/** The example, with more definitions after it. `extra` must be a `dg.Definitions`. */
function extend(source: string) {
  const merged = `${example}\n${dedent(source)}\ndefs = dg.Definitions.merge(defs, extra)\ndel extra\n`;
  project.write({ "definitions.py": merged });
}

test("a sensor loads a day when its file arrives, and only once", async () => {
  extend(`
    @dg.sensor(target=[trips, busiest_stations])
    def new_file():
        return [dg.RunRequest(file.name, partition_key=file.stem) for file in INBOX.glob("*.jsonl")]

    extra = dg.Definitions(sensors=[new_file])`);
  await automated.startRunner();
  await automated.openWindow();
  const sensor = automated.sensor("new_file");
  await sensor.start();
  expect((await sensor.tickNow()).requests).toEqual([]);

  project.write({ "data/inbox/2025-06-10.jsonl": '{"station": "Zoo", "minutes": 12}\n' });
  await sensor.nextTick();
  await sensor.nextTick();
  await sensor.stop();

  const runs = await sensor.runsEnded();
  expect(runs).toMatchObject([{ summary: { state: "succeeded", partition: "2025-06-10" } }]);
  expect(JSON.stringify(await project.events(runs[0]!.summary.id))).toContain("Zoo 1");
});

test("a dbt model builds as an asset, downstream of the trips", { timeout: 900_000 }, async () => {
  project.write({
    "dbt/dbt_project.yml":
      "name: bikes\nprofile: bikes\nflags: {send_anonymous_usage_stats: false}",
    "dbt/profiles.yml": `bikes: {target: dev, outputs: {dev: {type: duckdb, path: ${project.root}/data/warehouse.duckdb}}}`,
    "dbt/models/long_trips.sql": "select * from {{ source('main', 'trips') }} where minutes > 30",
    "dbt/models/schema.yml": dedent(`
      sources:
        - name: main
          tables: [{name: trips, meta: {dagster: {asset_key: [trips]}}}]
      models:
        - name: long_trips
          columns: [{name: station, data_tests: [not_null]}]`),
  });
  await project.script(`
    from dbt.cli.main import dbtRunner
    assert dbtRunner().invoke(["parse", "--project-dir", "dbt", "--profiles-dir", "dbt"]).success`);
  extend(`
    from dagster_dbt import DbtCliResource, dbt_assets

    @dbt_assets(manifest=Path("dbt/target/manifest.json"))
    def models(context: dg.AssetExecutionContext, dbt: DbtCliResource):
        yield from dbt.cli(["build"], context=context).stream()

    @dg.asset(deps=["long_trips"])
    def long_trip_count():
        with duckdb.connect(WAREHOUSE, read_only=True) as warehouse:
            Path("out.txt").write_text(str(count(warehouse, "select count(*) from long_trips")))

    extra = dg.Definitions(assets=[models, long_trip_count], resources={"dbt": DbtCliResource("dbt")})`);

  const selection = { kind: "query", query: "*long_trip_count" } as const;
  const run = await project.run({ selection, partition: { kind: "key", key: "2025-06-01" } });

  expect(run.summary).toMatchObject({ state: "succeeded", failedChecks: 0 });
  const logged = project.read("data/inbox/2025-06-01.jsonl").trim().split("\n");
  const long = logged.filter((line) => JSON.parse(line).minutes > 30);
  expect(project.notes()).toEqual([String(long.length)]);
  expect(await project.events(run.summary.id)).toContainEqual(
    expect.objectContaining({ type: "checked", asset: "long_trips", passed: true }),
  );
});

test("a failed check holds the rollup only when it is blocking", async () => {
  project.write({ "definitions.py": example });
  project.edit("definitions.py", " where minutes > 0", "");
  const lenient = await refresh("2025-06-02");
  expect(lenient.summary).toMatchObject({ state: "succeeded", failedChecks: 1 });
  expect(states(lenient).busiest_stations).toBe("succeeded");

  project.edit("definitions.py", "asset=trips", "asset=trips, blocking=True");
  const strict = await refresh("2025-06-02");
  expect(strict.summary).toMatchObject({ state: "failed", failedChecks: 1 });
  expect(states(strict)).toMatchObject({ trips: "succeeded", busiest_stations: "abandoned" });
});
