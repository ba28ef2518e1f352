import { afterEach, beforeAll, describe, expect, test } from "vitest";
import { describeRequest, describeTick } from "../../common/model/trigger-words.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { sharedProject } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";
import { Automated } from "./automated.ts";

const files = definitions(`
  import os, time

  @dg.op
  def say(context):
      note(context.run_tags["text"])
      while os.path.exists("hold"):
          time.sleep(0.05)

  @dg.job
  def saying():
      say()

  @dg.op
  def crash():
      raise ValueError("broken")

  @dg.job
  def crashing():
      crash()

  def words():
      return open("words.txt").read().split()

  @dg.sensor(job=saying)
  def keyed():
      return [dg.RunRequest(word, tags={"text": word}) for word in words()]

  class Loudness(dg.ConfigurableResource):
      marks: str

  @dg.sensor(job=saying)
  def counting(context, loudness: Loudness):
      new = words()[int(context.cursor or 0):]
      context.update_cursor(str(len(words())))
      if "oops" in new:
          raise ValueError("oops")
      return [dg.RunRequest(tags={"text": w + loudness.marks}) for w in new] or dg.SkipReason("Nothing new.")

  @dg.sensor(job=saying)
  def slow(context):
      note("ticking")
      while os.path.exists("hold"): time.sleep(0.05)
      if not context.cursor:
          context.update_cursor("done")
          return dg.RunRequest(tags={"text": "asked once"})

  shops = dg.DynamicPartitionsDefinition(name="shops")

  @dg.asset(partitions_def=shops)
  def sales(context):
      note(f"sales {context.partition_key}")

  @dg.asset(partitions_def=shops)
  def stock(context):
      note(f"stock {context.partition_key}")

  @dg.sensor(target=[sales, stock])
  def new_shops(context):
      context.instance.add_dynamic_partitions("shops", ["direct"])
      return dg.SensorResult(
          run_requests=[dg.RunRequest(key, partition_key=key, asset_selection=[sales.key]) for key in ("direct", "asked")],
          dynamic_partitions_requests=[shops.build_add_request(["asked"])],
          asset_events=[dg.AssetObservation("shop_list")],
      )

  @dg.asset
  def prices(): ...

  @dg.asset_sensor(asset_key=prices.key, job=saying)
  def on_prices(context, event):
      return dg.RunRequest(tags={"text": "new prices"})

  @dg.run_status_sensor(run_status=dg.DagsterRunStatus.FAILURE, monitored_jobs=[crashing], request_job=saying)
  def after_crash(context):
      return dg.RunRequest(tags={"text": f"after {context.dagster_run.job_name}"})

  @dg.run_failure_sensor
  def alarm(context):
      note(f"alarm {context.get_step_failure_events()[0].step_key}")
      raise OSError("no signal")

  @dg.asset
  def rates():
      note("rates")

  @dg.asset_check(asset=rates)
  def is_fresh():
      note("is_fresh")
      return dg.AssetCheckResult(passed=True)

  @dg.sensor(target=[rates])
  def some_checks():
      return dg.RunRequest(asset_check_keys=[is_fresh.check_key])

  @dg.sensor(target=dg.AssetSelection.checks(is_fresh))
  def all_checks():
      return dg.RunRequest()

  @dg.sensor(target=dg.AssetSelection.assets(rates).without_checks())
  def no_checks():
      return dg.RunRequest()

  defs = dg.Definitions(
      assets=[sales, stock, prices, rates],
      asset_checks=[is_fresh],
      jobs=[saying, crashing],
      sensors=[keyed, counting, slow, new_shops, on_prices, after_crash, alarm, some_checks, all_checks, no_checks],
      schedules=[dg.ScheduleDefinition(name="nightly", target=[prices], cron_schedule="0 2 * * *")],
      resources={"loudness": Loudness(marks="!")},
  )`);

function openProject(environment: string) {
  const project = sharedProject(files, { environment });
  const automated = new Automated(project);
  beforeAll(async () => {
    await automated.startRunner();
    await automated.openWindow();
  });
  afterEach(async () => {
    const { calls } = await project.runner();
    for (const trigger of await calls.triggers()) await calls.stopTrigger(trigger);
    project.remove("out.txt", "hold");
  });
  return { project, automated };
}

/** These lean on the parts of Dagster that change most between versions. */
function testDagsterFeatures({ project, automated }: ReturnType<typeof openProject>) {
  test.each([
    ["some_checks", "rates:is_fresh", "is_fresh"],
    ["all_checks", "rates:is_fresh", "is_fresh"],
    ["no_checks", "rates", "rates"],
  ])("the tick of %s names %s, and runs nothing else", async (name, words, ran) => {
    const sensor = automated.sensor(name);
    expect((await sensor.test()).requests.map(describeRequest)).toEqual([words]);
    await sensor.start();
    await sensor.tickNow();
    expect(project.notes()).toEqual([ran]);
  });

  test("dynamic partitions are added for a tick's runs, but not by a test tick", async () => {
    const sensor = automated.sensor("new_shops");
    const effects = [
      "add partition direct to shops",
      "record an event for shop_list",
      "add partition asked to shops",
    ];
    expect((await sensor.test()).effects).toEqual(effects);
    const { calls } = await project.runner();
    const sales = { ...project.site, selection: { kind: "query", query: "sales" } } as const;
    expect(valueOf(await calls.partitionKeys(sales))).toEqual([]);

    await sensor.start();
    expect((await sensor.tickNow()).effects).toEqual(effects);
    expect(project.notes().sort()).toEqual(["sales asked", "sales direct"]);
  });

  test("a sensor that is turned off during a tick keeps its request, and shares its cursor", async () => {
    const slow = automated.sensor("slow");
    project.write({ hold: "" });
    await slow.start();
    await expect.poll(() => project.notes()).toEqual(["ticking"]);
    await slow.stop();
    project.remove("hold");
    await expect.poll(() => slow.status()).toMatchObject({ state: "off", waitingRuns: 1 });
    await slow.start();
    await slow.runsEnded();
    expect(project.notes().filter((line) => line !== "ticking")).toEqual(["asked once"]);
    const cursors = await project.script(`
      import dagster
      states = dagster.DagsterInstance.get().all_instigator_state()
      print(*(state.instigator_data.cursor for state in states if state.instigator_name == "slow"))`);
    expect(cursors).toBe("done");
  });

  test("run-status and failure sensors react once to a failed run", async () => {
    const sensors = [automated.sensor("after_crash"), automated.sensor("alarm")] as const;
    for (const sensor of sensors) await sensor.start().then(() => sensor.tickNow());
    await project.run({ selection: { kind: "job", name: "crashing" } });

    await sensors[0].nextTick();
    expect(describeTick(await sensors[1].tickNow())).toBe("failed: OSError: no signal");
    await sensors[0].nextTick();
    await sensors[1].tickNow();
    expect(project.notes().sort()).toEqual(["after crashing", "alarm crash"]);
  });

  test("a schedule of assets fires, and an asset sensor follows it", async () => {
    const [nightly, sensor] = [automated.schedule("nightly"), automated.sensor("on_prices")];
    await nightly.reach((await nightly.start()).timetable!.next[0]!);
    expect((await nightly.runsEnded())[0]!.summary.title).toBe("prices");

    await sensor.start();
    await sensor.tickNow();
    await sensor.nextTick();
    expect(project.notes()).toEqual(["new prices"]);
  });
}

describe("on Dagster 1.9", () => testDagsterFeatures(openProject("dagster-1.9")));

describe("on the current Dagster", () => {
  const { project, automated } = openProject("current");
  const daglens = (...args: string[]) => project.daglens("sensor", ...args, "-f", "definitions.py");
  testDagsterFeatures({ project, automated });

  test("a run key launches once, within a tick and across ticks", async () => {
    const keyed = automated.sensor("keyed");
    project.write({ "words.txt": "a a" });
    await keyed.start();
    await keyed.tickNow();
    project.write({ "words.txt": "a b" });
    expect(describeTick(await keyed.nextTick())).toBe("1 run launched, 1 request had run already");
    expect(project.notes()).toEqual(["a", "b"]);
  });

  test("a cursor moves with each tick, but not with a test or a failure", async () => {
    const counting = automated.sensor("counting");
    project.write({ "words.txt": "one" });
    expect(await daglens("test", "counting")).toEqual({
      code: 0,
      output: "counting would launch 1 run\n  run saying\n  cursor 1\n",
    });
    await counting.start();
    await counting.tickNow();
    await counting.nextTick();
    expect(await counting.nextTick()).toMatchObject({ skipReason: "Nothing new.", count: 2 });

    project.write({ "words.txt": "one oops two" });
    expect(await counting.nextTick()).toMatchObject({ error: { message: "oops" }, cursor: "1" });
    expect(await daglens("cursor", "counting", "--set", "2")).toEqual({ code: 0, output: "2\n" });
    await counting.nextTick();
    expect(project.notes()).toEqual(["one!", "two!"]);
  });

  test("requests wait their turn, outlast broken code, and go only when discarded", async () => {
    const keyed = automated.sensor("keyed");
    const waiting = async () => (await keyed.status())?.waitingRuns;
    project.write({ "words.txt": "c d e f g", hold: "" });
    await keyed.start();
    await expect.poll(() => project.notes()).toHaveLength(4);
    expect(await waiting()).toBe(1);

    project.edit("definitions.py", "import os, time", "import os, time, (");
    project.remove("hold");
    automated.setClock(automated.now + 60_000);
    await expect.poll(async () => (await keyed.outcomes()).at(-1)).toMatch(/^failed: SyntaxError/);
    expect(await waiting()).toBe(1);
    project.edit("definitions.py", "import os, time, (", "import os, time");
    await keyed.nextTick();
    expect(project.notes().sort()).toEqual(["c", "d", "e", "f", "g"]);

    project.write({ "words.txt": "h i j k l m", hold: "" });
    automated.setClock(automated.now + 60_000);
    await expect.poll(() => project.notes()).toHaveLength(9);
    expect((await daglens("stop", "keyed")).output).toContain("is off, and keeps 2 runs");
    expect((await daglens("discard", "keyed")).output).toContain("2 waiting runs discarded");
    expect((await keyed.outcomes()).at(-1)).toBe("4 runs launched, 2 runs dropped");
  });
});
