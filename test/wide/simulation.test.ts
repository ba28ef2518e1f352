import { expect, test } from "vitest";
import { expectForetold } from "../automation/foretelling.ts";
import { outline, simulated, supposing } from "../automation/simulated.ts";
import { postgresServer } from "../support/postgres.ts";

const postgres = postgresServer();
const instance = `storage:\n  postgres:\n    postgres_url: ${postgres.url}\n`;

test.for([
  ["on Dagster 1.9", { environment: "dagster-1.9" }],
  ["without forks", { env: { DAGLENS_FORK: "off" } }],
  ["without the patches for speed", { env: { DAGLENS_PATCHES: "off" } }],
  ["on Postgres", { environment: "postgres", instance }],
] as const)("%s, a simulation foretells the runs that then happen", ([, options]) =>
  expectForetold(options),
);

test("a freshness deadline is a time that matters", async () => {
  const { simulate } = await simulated(`
    from datetime import timedelta

    policy = dg.FreshnessPolicy.time_window(fail_window=timedelta(hours=5))

    @dg.asset(freshness_policy=policy, automation_condition=When.freshness_failed().newly_true())
    def orders(): ...

    defs = dg.Definitions(assets=[orders])`);
  const suppositions = [supposing("orders", "materialized", 0)];
  const simulation = await simulate({ hours: 12, suppositions });
  expect(outline(simulation)).toEqual([
    "00:30 supposed: orders",
    "05:31 condition: orders",
    "10:32 condition: orders",
  ]);
  expect(simulation.ticks).toBeLessThan(25);
});

test.for(["current", "dagster-1.9"])(
  "on %s, a parent in another code location has its own partitions",
  async (environment) => {
    const regions = `regions = dg.StaticPartitionsDefinition(["east", "west"])`;
    const { project } = await simulated(
      `
      ${regions}

      @dg.asset(deps=["orders"], partitions_def=regions, automation_condition=When.eager())
      def sales(): ...

      defs = dg.Definitions(assets=[sales])`,
      { environment },
    );
    project.write({
      "shop.py": `import dagster as dg\n${regions}\n@dg.asset(partitions_def=regions)\ndef orders(): ...\n`,
      "workspace.yaml": "load_from:\n  - python_file: definitions.py\n  - python_file: shop.py\n",
    });
    const flags = ["--location=definitions.py", "--materialized=orders[east]@+1h"];
    const { output } = await project.daglens("simulate", ...flags);
    expect(output).toMatch(/01:30 +supposed +orders\[east\]\n.* 01:31 +\w+ +sales\[east\]\n\n/);
  },
);

test("a range in one run, a check by itself, data versions and a queue of runs", async () => {
  const { simulate } = await simulated(`
    days = dg.DailyPartitionsDefinition("2024-12-30")

    @dg.asset(partitions_def=days, backfill_policy=dg.BackfillPolicy.single_run())
    def events(): ...

    @dg.asset(deps=[events], automation_condition=When.eager())
    def summary(): ...

    @dg.asset(code_version="1", automation_condition=When.on_cron("0 * * * *"))
    def steady(): ...

    changed = When.any_deps_match(When.data_version_changed())
    @dg.asset(deps=[steady], automation_condition=changed)
    def follower(): ...

    @dg.asset_check(asset=summary, automation_condition=When.cron_tick_passed("15 2 * * *"))
    def sound(): ...

    @dg.schedule(cron_schedule="45 0 * * *", job=dg.define_asset_job("fill", [events]))
    def refill():
        ends = {"start": "2024-12-30", "end": "2025-01-01"}
        return dg.RunRequest(tags={f"dagster/asset_partition_range_{end}": key for end, key in ends.items()})

    @dg.op
    def nothing(): ...

    @dg.job
    def chore(): nothing()

    @dg.schedule(cron_schedule="20 2 * * *", job=chore)
    def many():
        return [dg.RunRequest(str(number)) for number in (1, 2, 3, 4, 5, 5)]

    defs = dg.Definitions(assets=[events, summary, steady, follower], asset_checks=[sound], schedules=[refill, many])`);
  const simulation = await simulate({ hours: 2 });
  expect(outline(simulation)).toEqual([
    "00:45 refill: fill (events[3 partitions])",
    "00:46 condition: summary",
    "01:00 condition: steady",
    "01:01 condition: follower",
    "02:00 condition: steady",
    "02:15 condition: summary:sound",
    ...Array<string>(5).fill("02:20 many: chore"),
  ]);
  const minutes = simulation.runs.slice(-5).map(({ at, endsAt }) => (endsAt - at) / 60_000);
  expect(minutes).toEqual([1, 1, 1, 1, 2]);
});

test("dynamic partitions that have waited in the cursor are asked for", async () => {
  const { project, simulate } = await simulated(`
    @dg.asset
    def orders(): ...

    shops = dg.DynamicPartitionsDefinition(name="shops")
    @dg.asset(deps=[orders], partitions_def=shops, automation_condition=When.on_cron("0 1 * * *"))
    def sales(): ...

    defs = dg.Definitions(assets=[orders, sales])`);
  await project.script(
    `import dagster; dagster.DagsterInstance.get().add_dynamic_partitions("shops", ["east", "west"])`,
  );
  const suppositions = [supposing("orders", "materialized", 1)];
  expect(outline(await simulate({ hours: 2, suppositions }))).toEqual([
    "01:30 supposed: orders",
    "01:31 condition: backfill of sales[east, west]",
  ]);
});

test("a schedule that keeps a sensor too busy is refused early", async () => {
  const { project, trySimulate } = await simulated(`
    @dg.asset
    def orders(): ...

    @dg.asset(deps=[orders], automation_condition=When.eager())
    def sales(): ...

    @dg.schedule(cron_schedule="* * * * *", job=dg.define_asset_job("load", [orders]))
    def busy():
        note("asked")
        return dg.RunRequest()

    defs = dg.Definitions(assets=[orders, sales], schedules=[busy])`);
  expect(await trySimulate({ hours: 48 })).toMatchObject({ problem: { code: "too-many-ticks" } });
  expect(project.notes()).toHaveLength(30);
});
