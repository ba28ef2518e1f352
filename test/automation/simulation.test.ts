import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { userFrame } from "../../common/model/python-error.ts";
import type { Simulation } from "../../common/model/simulation.ts";
import { describeProblem } from "../../common/protocol/problem.ts";
import { expectForetold } from "./foretelling.ts";
import { outline, simulated, supposing } from "./simulated.ts";

test("a simulation foretells the runs that then happen", () => expectForetold());

test("it starts from the record, and nothing that a schedule does can change that", async () => {
  const { project, automated, simulate } = await simulated(`
    import subprocess, sys
    early = dg.DagsterInstance.get()

    @dg.asset
    def built(): ...

    @dg.asset
    def broken(): raise ValueError

    @dg.asset_check(asset=built)
    def wrong(): return dg.AssetCheckResult(passed=False)

    @dg.asset
    def slow():
        note("slow")
        while not os.path.exists("go"): time.sleep(0.05)

    once = When.initial_evaluation()
    def child(name, parent, condition):
        return dg.asset(name=name, deps=[parent], automation_condition=condition)(lambda: None)

    children = [
        child("of_missing", built, once & When.any_deps_missing()),
        child("of_failed", broken, once & When.any_deps_match(When.execution_failed())),
        child("of_wrong", built, once & When.any_deps_match(When.any_checks_match(When.check_failed()))),
        child("of_slow", slow, When.eager()),
    ]

    @dg.schedule(cron_schedule="0 2 * * *", job=dg.define_asset_job("load", [built]))
    def meddle(context):
        for instance in (context.instance, early, dg.DagsterInstance.get()):
            instance.add_dynamic_partitions("shops", ["east"])
            instance.wipe_assets([built.key])
            instance.daemon_cursor_storage.set_cursor_values({"meddled": "yes"})
        subprocess.run([sys.executable, "-c", "import os; open(os.environ['DAGSTER_HOME'] + '/meddled', 'w')"], check=True)
        note(os.environ["DAGSTER_HOME"])
        raise ValueError("no luck")

    @dg.sensor(asset_selection=[built])
    def files(): note("sensor")

    defs = dg.Definitions(assets=[built, broken, slow, *children], asset_checks=[wrong], schedules=[meddle], sensors=[files])`);
  await project.run("built,broken");
  const slow = await project.launch("slow");
  await expect.poll(() => project.notes()).toEqual(["slow"]);
  const record = () =>
    project.script(`
      import glob, os, sqlite3
      print(sorted(os.listdir(os.environ["DAGSTER_HOME"])))
      for name in ("history/runs.db", "history/runs/index.db", "schedules/schedules.db"):
          print(*sqlite3.connect(os.path.join(os.environ["DAGSTER_HOME"], name)).iterdump())`);
  const before = await record();

  const simulation = await simulate({ hours: 30 });
  expect(outline(simulation)).toEqual([
    "00:30 under way: slow",
    "00:30 condition: of_failed, of_wrong",
    "00:31 condition: of_slow",
  ]);
  const [meddle, ...sensors] = simulation.triggers;
  expect(meddle).toMatchObject({ state: "off", role: "played", failures: { count: 2 } });
  expect(userFrame(meddle!.failures!.error)?.code).toBe('raise ValueError("no luck")');
  expect(sensors).toContainEqual({
    kind: "sensor",
    name: "files",
    state: "off",
    role: "unforeseen",
  });
  expect(outline(await simulate({ onlyOn: true }))).toEqual(["00:30 under way: slow"]);

  expect(await record()).toBe(before);
  expect(await automated.schedule("meddle").ticks()).toEqual([]);
  expect(await (await project.runner()).calls.runs({ limit: 10 })).toHaveLength(2);
  const [, scratch = ""] = project.notes();
  expect(project.notes()).toEqual(["slow", scratch, scratch]);
  expect(existsSync(scratch)).toBe(false);
  project.write({ go: "" });
  await project.ended(slow);
});

test.for(["on", "off"])("with forks %s, no later work gets the pretend clock", async (forks) => {
  const { project, automated, simulate } = await simulated(
    `
    @dg.asset
    def orders(): ...

    @dg.schedule(cron_schedule="0 2 * * *", job=dg.define_asset_job("load", [orders]))
    def nightly(context):
        from dagster._time import get_current_datetime
        note(get_current_datetime().year == 2025)
        return dg.RunRequest()

    defs = dg.Definitions(assets=[orders], schedules=[nightly])`,
    { env: { DAGLENS_FORK: forks } },
  );
  await automated.schedule("nightly").test();
  expect(outline(await simulate({ hours: 2 }))).toEqual(["02:00 nightly: load (orders)"]);
  await automated.schedule("nightly").test();
  expect(project.notes()).toEqual(["False", "True", "False"]);
});

test("suppositions reach the runs that they meet, and mistakes are refused", async () => {
  const { project, trySimulate } = await simulated(`
    regions = dg.StaticPartitionsDefinition(["east", "west"])
    upload = dg.AssetSpec("upload", partitions_def=regions)

    @dg.observable_source_asset(automation_condition=When.on_cron("0 * * * *"))
    def feed(): ...

    @dg.asset(deps=[feed], automation_condition=When.eager())
    def news(): ...

    @dg.asset(deps=[upload], partitions_def=regions, automation_condition=When.eager())
    def sales(): ...

    @dg.asset
    def orders(): ...

    @dg.asset
    def customers(): ...

    @dg.asset(deps=[orders])
    def totals(): ...

    @dg.asset(deps=[totals], automation_condition=When.eager())
    def report(): ...

    load = dg.define_asset_job("load", [customers, orders, totals])
    schedules = [
        dg.ScheduleDefinition(name="nightly", job=load, cron_schedule="10 2,3 * * *"),
        dg.ScheduleDefinition(name="busy", job=load, cron_schedule="* * * * *"),
    ]
    defs = dg.Definitions(assets=[upload, feed, news, sales, customers, orders, totals, report], schedules=schedules)`);
  const flags = ["--hours=3", "--without=busy", "--fails=orders@2025-01-02T02:10Z"];
  flags.push("--materialized=upload[east]@+10m", "--materialized=feed@+2h");
  const { output } = await project.daglens("simulate", ...flags, "--json");
  expect(outline(JSON.parse(output) as Simulation)).toEqual([
    "00:40 supposed: upload[east]",
    "00:41 condition: sales[east]",
    "01:00 condition: feed",
    "01:01 condition: news",
    "02:00 condition: feed",
    "02:10 supposed: orders, fails",
    "02:10 nightly: load (customers, orders, totals), fails to build orders, totals",
    "02:30 supposed: feed",
    "02:31 condition: news",
    "03:00 condition: feed",
    "03:10 nightly: load (customers, orders, totals)",
    "03:11 condition: report",
  ]);
  const text = (await project.daglens("simulate", ...flags)).output;
  expect(text).toMatch(/^2025-01-02 03:10 +nightly +load \(customers, orders, totals\)$/m);
  expect(text).toMatch(
    /^nightly +2 +off, played as if on\nbusy +off, left out$|^busy +off, left out\nnightly +2 +off, played as if on$/m,
  );

  const refusalOf = async (scenario: Parameters<typeof trySimulate>[0]) => {
    const outcome = await trySimulate(scenario);
    return outcome.ok ? "" : describeProblem(outcome.problem);
  };
  const upload = { ...supposing("upload", "materialized", 1), partition: "est" };
  expect(await refusalOf({ hours: 100 })).toMatch(
    /over 5,000 ticks, and busy needs the most. Simulate 79 hours at most/,
  );
  expect(await refusalOf({ without: ["bussy"] })).toContain("Did you mean busy?");
  expect(await refusalOf({ suppositions: [upload] })).toContain("Did you mean east?");
  expect(await refusalOf({ suppositions: [supposing("order", "fails", 1)] })).toContain("orders?");
  expect(await refusalOf({ suppositions: [supposing("orders", "fails", 49)] })).toContain(
    "outside",
  );
});

test("a custom condition is asked throughout, and one that never rests is refused early", async () => {
  const { project, simulate, trySimulate } = await simulated(`
    class Late(dg.AutomationCondition):
        def evaluate(self, context):
            note("asked")
            late = context.evaluation_time.strftime("%H:%M") >= "00:45"
            return dg.AutomationResult(context, context.candidate_subset if late else context.get_empty_subset())

    @dg.asset(automation_condition=Late().newly_true())
    def once(): ...

    @dg.asset(automation_condition=~When.in_progress())
    def always(): ...

    defs = dg.Definitions(assets=[once, always], sensors=[
        dg.AutomationConditionSensorDefinition("custom", target=[once], use_user_code_server=True, minimum_interval_seconds=120),
        dg.AutomationConditionSensorDefinition("restless", target=[always]),
    ])`);
  const simulation = await simulate({ hours: 0.5, without: ["restless"] });
  expect(outline(simulation)).toEqual(["00:46 custom: once"]);

  project.remove("out.txt");
  expect(await trySimulate({ hours: 200 })).toMatchObject({
    problem: { code: "endless-condition", facts: { asset: "always" } },
  });
  expect(project.notes().length).toBeLessThan(30);
});
