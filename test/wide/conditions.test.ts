/** Conditions on each kind of asset, and with work that waits, is canceled or is cut short. */
import { expect, test } from "vitest";
import { automate, sensorName } from "../automation/conditioned.ts";

const held = `
    When = dg.AutomationCondition
    after_parents = When.any_deps_match(When.newly_updated()).since_last_handled() & ~When.any_deps_in_progress()

    def wait():
        while not os.path.exists("go"): time.sleep(0.05)`;

test.for([
  ["the sensor's own limit", ""],
  ["the instance's limit", "concurrency: {runs: {max_concurrent_runs: 1}}"],
])("a child waits for parents that %s holds back", async ([, instance]) => {
  const { project, sensor, why, notes } = await automate(
    `${held}

    def parent(number):
        # Assets with different partitions cannot share a run.
        partitions = dg.StaticPartitionsDefinition([str(number)])
        @dg.asset(name=f"p{number}", partitions_def=partitions, automation_condition=When.initial_evaluation())
        def body():
            if number == 5: wait()
            note("parent")
        return body

    parents = [parent(number) for number in range(6)]

    @dg.asset(deps=parents, automation_condition=after_parents)
    def child(): note("child")

    defs = dg.Definitions(assets=[*parents, child])`,
    { instance },
  );
  await sensor.start();
  await expect.poll(notes).toHaveLength(5);
  expect((await why("child")).sentence).toContain("p5");
  project.write({ go: "" });
  await expect.poll(notes).toContain("child");
  await sensor.nextTick();
  expect(notes()).toEqual([...Array<string>(6).fill("parent"), "child"]);
});

test.for(["current", "dagster-1.9"])(
  "on %s, a policy leaves a backfill's partitions alone, and a canceled backfill holds nothing up",
  async (environment) => {
    const { project, automated, sensor, notes } = await automate(
      `${held}

    @dg.asset
    def raw(): ...

    letters = dg.StaticPartitionsDefinition(["a", "b"])

    @dg.asset(deps=[raw], partitions_def=letters, automation_condition=When.eager())
    def words(context):
        note("began")
        if context.partition_key == "b": wait()

    Rule = dg.AutoMaterializeRule
    policy = dg.AutoMaterializePolicy({Rule.materialize_on_parent_updated(), Rule.skip_on_backfill_in_progress()})

    @dg.asset(deps=[raw, words], auto_materialize_policy=policy)
    def book(): note("book")

    @dg.asset(deps=[words], automation_condition=after_parents)
    def index(): note("index")`,
      { environment },
    );
    const { calls } = await project.runner();
    const backfill = async () => (await calls.backfills({ limit: 1 }))[0];
    await sensor.start();
    await sensor.tickNow();
    await project.run("raw");
    await expect.poll(async () => (await backfill())?.runs.succeeded).toBe(1);
    expect((await sensor.nextTick()).requests).toEqual([]);

    await calls.cancelBackfill((await backfill())!.id);
    automated.setClock(automated.now + 3_600_000);
    await expect.poll(notes).toContain("index");
    expect((await backfill())?.state).toBe("canceled");
  },
);

test.for([
  ["current", {}],
  ["dagster-1.9", {}],
  ["current", { DAGLENS_FORK: "off" }],
] as const)("on %s with %j, each kind of asset is built once", async ([environment, env]) => {
  const { project, sensor, why, notes } = await automate(
    `
    When = dg.AutomationCondition
    every = When.eager().without(When.in_latest_time_window())
    days = dg.DailyPartitionsDefinition("2025-01-01", end_date="2025-01-04")
    files = dg.DynamicPartitionsDefinition(name="files")
    yesterday = dg.TimeWindowPartitionMapping(start_offset=-1, end_offset=-1)

    def asset(name, deps, condition=every, **options):
        def body(context) -> None:
            note(" ".join([name, *(context.partition_keys if options else [])]))
        return dg.asset(name=name, deps=deps, automation_condition=condition, **options)(body)

    @dg.asset
    def root(context): context.instance.add_dynamic_partitions("files", ["x", "y"])

    @dg.multi_asset(specs=[dg.AssetSpec("left", deps=[root], automation_condition=every), dg.AssetSpec("right")], partitions_def=files)
    def both(context): note(f"both {context.partition_key}")

    @dg.observable_source_asset(automation_condition=When.initial_evaluation())
    def seen(): return dg.DataVersion("1")

    @dg.asset(deps=[root], auto_materialize_policy=dg.AutoMaterializePolicy.eager())
    def legacy(): note("legacy")

    assets = [
        root, both, seen, legacy,
        asset("watcher", [seen]),
        asset("daily", [root], partitions_def=days, backfill_policy=dg.BackfillPolicy.multi_run(2)),
        asset("upload", [root], partitions_def=files),
        asset("cube", ["daily", "upload"], When.eager(), partitions_def=dg.MultiPartitionsDefinition({"day": days, "file": files})),
        asset("balance", ["daily", dg.AssetDep("balance", partition_mapping=yesterday)], partitions_def=days),
        asset("rollup", ["daily", "upload"]),
        asset("exported", [root], None, partitions_def=files),
    ]
    has_job_conditions = hasattr(When, "any_job_root_assets_match")
    options = {"automation_condition": When.any_job_root_assets_match(When.eager())} if has_job_conditions else {}
    defs = dg.Definitions(assets=assets, jobs=[dg.define_asset_job("export", ["exported"], **options)])`,
    { environment, env },
  );
  const expected = [
    ...["both", "upload", ...(environment === "current" ? ["exported"] : [])].flatMap((name) => [
      `${name} x`,
      `${name} y`,
    ]),
    ...["balance 2025-01-01", "balance 2025-01-02", "balance 2025-01-03"],
    ...["cube 2025-01-03|x", "cube 2025-01-03|y"],
    ...["daily 2025-01-01 2025-01-02", "daily 2025-01-03"],
    ...["legacy", "rollup", "watcher"],
  ].sort();
  await sensor.start();
  await sensor.tickNow();
  await project.run("root");
  await expect.poll(() => notes().toSorted(), { timeout: 200_000 }).toEqual(expected);
  expect((await sensor.nextTick()).requests).toEqual([]);
  expect((await why("upload")).sentence).toBe("upload y waits for an update of root.");
});

test("a runner that is killed in mid-tick loses and repeats nothing", async () => {
  const { project, automated, sensor, notes } = await automate(`${held}

    class Slow(When):
        def evaluate(self, context):
            if os.path.exists("stall"):
                note("stalled")
                wait()
            return dg.AutomationResult(context, context.candidate_subset)

    @dg.asset
    def parent(): ...

    @dg.asset(deps=[parent], automation_condition=after_parents & Slow())
    def child(): note("child")

    sensor = dg.AutomationConditionSensorDefinition("${sensorName}", target="*", use_user_code_server=True)
    defs = dg.Definitions(assets=[parent, child], sensors=[sensor])`);
  await sensor.start();
  await sensor.tickNow();
  project.write({ stall: "" });
  await project.run("parent");
  await expect.poll(notes).toEqual(["stalled"]);
  const runner = await project.runner();
  process.kill(runner.pid, "SIGKILL");
  await runner.closed;
  await expect.poll(() => project.processes()).toEqual([]);

  project.remove("stall");
  await automated.startRunner();
  await automated.openWindow();
  await automated.resume();
  await sensor.nextTick();
  await sensor.nextTick();
  expect(notes()).toEqual(["stalled", "child"]);
});
