import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { userFrame } from "../../common/model/python-error.ts";
import { automate, sensorName } from "./conditioned.ts";

test.for(["current", "dagster-1.9"])(
  "on %s, a run prompts the next tick, and each wait is explained",
  async (environment) => {
    const { project, sensor, why, notes } = await automate(
      `
      When = dg.AutomationCondition
      regions = dg.StaticPartitionsDefinition(["east", "west"])

      @dg.asset
      def orders(): note("orders")

      @dg.asset
      def customers(): ...

      @dg.asset(deps=[orders], partitions_def=regions, automation_condition=When.eager())
      def sales(context): note(context.partition_key)

      @dg.asset(deps=[sales], automation_condition=When.eager())
      def total(): note("total")

      @dg.asset_check(asset=total, automation_condition=When.any_deps_match(When.newly_updated()))
      def positive():
          note("check")
          return dg.AssetCheckResult(passed=True)

      @dg.asset(deps=[orders, customers], automation_condition=When.all_deps_updated_since_cron("0 2 1 1 *"))
      def report(): ...

      defs = dg.Definitions(assets=[orders, customers, sales, total, report], asset_checks=[positive])`,
      { environment },
    );
    expect(await why("sales")).toMatchObject({
      sentence: "sales west waits for an update of orders.",
      sensor: { name: sensorName, state: "off" },
      tree: { label: "eager", holds: false, partitions: { asked: 2, holding: 0 } },
    });
    expect(await sensor.status()).toBeUndefined();

    await sensor.start();
    expect((await sensor.tickNow()).requests).toEqual([]);
    // The clock stands still, so only the ends of runs can cause these ticks.
    await project.run("orders");
    await expect.poll(() => notes().at(-1)).toBe("check");
    expect(notes().toSorted()).toEqual(["check", "east", "orders", "total", "west"]);
    expect(notes().at(-2)).toBe("total");
    // Dagster 1.9 runs a check with its asset, whatever its condition.
    const runs = Array<string>(environment === "current" ? 2 : 1).fill("1 run launched");
    const launches = (await sensor.outcomes()).filter((outcome) => outcome.includes("launched"));
    expect(launches).toEqual(["1 backfill launched", ...runs]);

    expect((await why("report")).sentence).toMatch(
      /^report waits for customers, not updated since (\d{4}-01-01 )?02:00 UTC\.$/,
    );
    const { output } = await project.daglens("why", "sales", "--partition", "east");
    expect(output).toMatch(/^sales east waits for an update of orders\.\n\n✗ eager {2}false\n/);
    expect(output).toContain("  ✓ in_latest_time_window  true for east");
    expect(await project.daglens("why", "orders")).toMatchObject({
      code: 2,
      output: expect.stringContaining("orders has no automation condition"),
    });
    expect((await project.daglens("why", "sales", "--partition", "est")).output).toContain("east");
  },
);

test("a condition that always holds runs once an interval, and one that raises keeps the cursor", async () => {
  const { project, sensor, notes } = await automate(`
    class Fragile(dg.AutomationCondition):
        def evaluate(self, context):
            if os.path.exists("broken"):
                raise ValueError("no luck")
            count = int(context.cursor or 0) + 1
            return dg.AutomationResult(context, context.candidate_subset, cursor=str(count))

    @dg.asset(automation_condition=dg.AutomationCondition.initial_evaluation())
    def once(): note("once")

    @dg.asset(automation_condition=Fragile() & ~dg.AutomationCondition.in_progress())
    def always(): note("always")

    sensor = dg.AutomationConditionSensorDefinition("${sensorName}", target="*", use_user_code_server=True)
    defs = dg.Definitions(assets=[once, always], sensors=[sensor])`);
  await sensor.start();
  await sensor.tickNow();
  expect((await sensor.test()).requests).toMatchObject([{ selection: { assets: ["always"] } }]);

  project.write({ broken: "" });
  const failed = await sensor.nextTick();
  expect(userFrame(failed.error!)?.code).toBe('raise ValueError("no luck")');
  expect(failed.error).toMatchObject({ type: "ValueError" });
  expect((await project.daglens("why", "always")).output).toMatch(
    /definitions\.py:\d+: ValueError/,
  );

  project.remove("broken");
  await sensor.nextTick();
  expect(notes().toSorted()).toEqual(["always", "always", "once"]);
  expect((await sensor.status())?.cursor).toBeUndefined();
  const set = await project.daglens("sensor", "cursor", sensorName, "--set", "7");
  expect(set).toMatchObject({ code: 2, output: expect.stringContaining("can only be deleted") });
});

test("a condition sees freshness with no daemon to record it", async () => {
  const { project, why } = await automate(`
    from datetime import timedelta
    When = dg.AutomationCondition

    @dg.asset(freshness_policy=dg.FreshnessPolicy.time_window(timedelta(hours=1)))
    def orders(): ...

    @dg.asset(deps=[orders], automation_condition=When.all_deps_match(When.freshness_passed()))
    def report(): ...

    defs = dg.Definitions(assets=[orders, report])`);
  expect((await why("report")).tree.holds).toBe(false);
  await project.run("orders");
  expect((await why("report")).tree.holds).toBe(true);
});

test("an ordinary sensor may ask for a backfill, or for stale assets alone", async () => {
  const { project, automated, notes } = await automate(`
    from dagster._core.definitions.assets.graph.asset_graph_subset import AssetGraphSubset

    letters = dg.StaticPartitionsDefinition(["a", "b", "c"])

    @dg.asset(partitions_def=letters)
    def words(context): note(context.partition_key)

    @dg.asset
    def built(): note("built")

    @dg.asset
    def unbuilt(): note("unbuilt")

    @dg.sensor(asset_selection=[words])
    def fill():
        subset = AssetGraphSubset({words.key: letters.subset_with_partition_keys(["a", "c"])})
        return dg.RunRequest.for_asset_graph_subset(subset, tags={})

    @dg.sensor(asset_selection=[built, unbuilt])
    def stale():
        return dg.RunRequest(stale_assets_only=True)

    defs = dg.Definitions(assets=[words, built, unbuilt], sensors=[fill, stale])`);
  await project.run("built");
  const [fill, stale] = [automated.sensor("fill"), automated.sensor("stale")];
  await stale.start();
  await stale.tickNow();
  expect((await stale.nextTick()).requests).toEqual([]);
  await fill.start();
  await expect.poll(() => notes().toSorted()).toEqual(["a", "built", "c", "unbuilt"]);
});

test("a runner that is killed in mid-backfill loses and repeats nothing", async () => {
  const { project, automated, sensor, notes } = await automate(`
    When = dg.AutomationCondition

    @dg.asset(partitions_def=dg.StaticPartitionsDefinition(["a", "b"]), automation_condition=When.initial_evaluation())
    def words(context):
        if context.partition_key == "b":
            open("reached", "w").close()
            while not os.path.exists("go"): time.sleep(0.05)
        note(context.partition_key)

    @dg.asset(deps=[words], automation_condition=When.any_deps_match(When.newly_updated()).since_last_handled() & ~When.any_deps_in_progress())
    def book(): note("book")

    defs = dg.Definitions(assets=[words, book])`);
  await sensor.start();
  const { calls } = await project.runner();
  await expect.poll(async () => (await calls.backfills({ limit: 1 }))[0]?.runs.succeeded).toBe(1);
  await expect.poll(() => existsSync(join(project.root, "reached"))).toBe(true);
  const runner = await project.runner();
  process.kill(runner.pid, "SIGKILL");
  await runner.closed;

  await expect.poll(() => project.processes()).toEqual([]);
  automated.setClock(automated.now + 1000);
  await automated.startRunner();
  await automated.openWindow();
  await automated.resume();
  expect((await sensor.tickNow()).requests).toEqual([]);
  project.write({ go: "" });
  await expect.poll(notes).toEqual(["a", "b", "book"]);
  expect(await (await project.runner()).calls.backfills({ limit: 5 })).toHaveLength(1);
});

test("a request that lacks config fails its tick, and is made once the code is mended", async () => {
  const { project, sensor, notes } = await automate(`
    class Limits(dg.Config):
        rows: int

    @dg.asset(automation_condition=dg.AutomationCondition.initial_evaluation())
    def sample(config: Limits): note(config.rows)`);
  await sensor.start();
  expect((await sensor.tickNow()).error?.message).toContain("Missing required config");
  project.edit("definitions.py", "rows: int", "rows: int = 7");
  await sensor.nextTick();
  expect(notes()).toEqual(["7"]);
});

test("a run that is about to be retried prompts no tick", async () => {
  const { project, sensor, notes } = await automate(
    `
    @dg.asset
    def steady(): ...

    def slow_the_retry(_):
        if os.path.exists("tripped"):
            os.remove("tripped")
            time.sleep(1.5)
        return {}

    slow = dg.ResourceDefinition(lambda _: None, {}).configured(slow_the_retry, {})

    @dg.asset(deps=[steady], resource_defs={"slow": slow})
    def flaky():
        if os.path.exists("trip"):
            os.rename("trip", "tripped")
            raise ValueError
        note("flaky")

    @dg.asset(deps=[steady, flaky], automation_condition=dg.AutomationCondition.eager())
    def child(): note("child")`,
    { instance: "run_retries: {enabled: true, max_retries: 1}" },
  );
  await project.run("steady,flaky");
  await sensor.start();
  await sensor.tickNow();
  project.write({ trip: "" });
  await project.run("steady,flaky");
  await expect.poll(() => notes().length).toBeGreaterThan(2);
  await sensor.nextTick();
  expect(notes()).toEqual(["flaky", "flaky", "child"]);
});

test("two repositories share the default sensor, and see each other's partitions and labels", async () => {
  const { project, sensor, why, notes } = await automate(`
    eager = dg.AutomationCondition.eager()
    letters = dg.StaticPartitionsDefinition(["a", "b"])

    @dg.asset
    def raw(): ...

    @dg.asset(deps=[raw], partitions_def=letters, automation_condition=eager)
    def clean(context): note(context.partition_key)

    @dg.asset(group_name="extras", tags={"need": "low"}, kinds={"csv"}, owners=["team:data"])
    def never(): ...

    optional = dg.AssetSelection.groups("extras") & dg.AssetSelection.tag("need", "low")
    When = dg.AutomationCondition
    tolerant = When.any_deps_match(When.newly_updated()).since_last_handled() & ~When.any_deps_missing().ignore(optional)

    @dg.asset(deps=["clean", "never"], partitions_def=letters, automation_condition=tolerant)
    def report(context): note(f"report {context.partition_key}")

    @dg.repository
    def first(): return [raw, clean, never]

    @dg.repository
    def second(): return [report]`);
  expect((await why("clean")).sentence).toBe("clean b waits for an update of raw.");
  expect((await why("report")).sentence).toMatch(/^report b waits for .*clean/);
  await sensor.start();
  await sensor.tickNow();
  await project.run("raw");
  await expect.poll(() => notes().toSorted()).toEqual(["a", "b", "report a", "report b"]);
  expect((await sensor.nextTick()).requests).toEqual([]);
  const listed = await project.daglens("sensor", "list", "--json");
  expect(JSON.parse(listed.output)).toHaveLength(1);
});

test("dynamic partitions are explained, and so is an asset that reads its own past", async () => {
  const { project, why } = await automate(`
    @dg.asset(
        partitions_def=dg.DailyPartitionsDefinition("2025-01-01", end_date="2025-01-04"),
        deps=[dg.AssetDep("balance", partition_mapping=dg.TimeWindowPartitionMapping(start_offset=-1, end_offset=-1))],
        automation_condition=dg.AutomationCondition.any_deps_match(dg.AutomationCondition.missing()),
    )
    def balance(): ...

    @dg.asset(partitions_def=dg.DynamicPartitionsDefinition(name="files"), automation_condition=dg.AutomationCondition.in_latest_time_window())
    def upload(): ...`);
  await project.script(`
    import dagster as dg
    dg.DagsterInstance.get().add_dynamic_partitions("files", ["one", "two"])`);
  expect((await why("upload")).tree.partitions).toMatchObject({ asked: 2, holding: 2 });

  const selection = { kind: "query", query: "balance" } as const;
  await project.run({ selection, partition: { kind: "key", key: "2025-01-02" } });
  const { tree } = await why("balance", "2025-01-02");
  expect(tree.parts[0]?.parts).toMatchObject([
    { name: "missing", holds: true, partitions: { latest: ["2025-01-01"] } },
  ]);
});
