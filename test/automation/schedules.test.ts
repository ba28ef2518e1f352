import { afterEach, beforeAll, beforeEach, expect, test } from "vitest";
import { describeTime } from "../../common/model/trigger-words.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { RunnerClient } from "../../runner/client/connect.ts";
import { sharedProject } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";
import { Automated } from "./automated.ts";

const project = sharedProject(
  definitions(`
    @dg.op(config_schema={"text": str})
    def say(context):
        note(context.op_config["text"])

    @dg.job
    def saying():
        say()

    def saying_time(name, cron, **options):
        @dg.schedule(name=name, job=saying, cron_schedule=cron, **options)
        def tell_time(context):
            text = context.scheduled_execution_time.isoformat(timespec="minutes")
            return dg.RunRequest(run_config={"ops": {"say": {"config": {"text": text}}}})
        return tell_time

    @dg.schedule(job=saying, cron_schedule="@daily")
    def moody(context):
        day = context.scheduled_execution_time.day
        print("it is day", day)
        if day == 1:
            return dg.SkipReason("Not on the first.")
        if day == 2:
            raise ValueError("Not on the second either.")
        return dg.RunRequest(run_config={"ops": {"say": {"config": {"text": 3}}}})

    @dg.asset(partitions_def=dg.DailyPartitionsDefinition("2025-01-01"))
    def by_day(context):
        note(f"day {context.partition_key}")

    fill = dg.define_asset_job("fill", [by_day])

    defs = dg.Definitions(
        assets=[by_day],
        jobs=[saying, fill],
        schedules=[
            saying_time("eager", "0 * * * *", default_status=dg.DefaultScheduleStatus.RUNNING),
            saying_time("berlin", "30 2 * * *", execution_timezone="Europe/Berlin"),
            saying_time("berlin_hourly", "0 * * * *", execution_timezone="Europe/Berlin"),
            saying_time("edited", "0 6 * * *"),
            saying_time("moved", "0 5-10 * * *"),
            saying_time("lasting", "0 12 * * *"),
            moody,
            dg.build_schedule_from_partitioned_job(fill, hour_of_day=2),
        ],
    )`),
);
const automated = new Automated(project);
let window: RunnerClient;

beforeAll(() => automated.startRunner());

beforeEach(async () => {
  window = await automated.openWindow();
});

afterEach(async () => {
  const { calls } = await project.runner();
  for (const trigger of await calls.triggers()) await calls.stopTrigger(trigger);
  project.remove("out.txt");
  window.dispose();
});

async function startedAt(time: string, name: string) {
  automated.setClock(time);
  const schedule = automated.schedule(name);
  await schedule.start();
  return schedule;
}

async function nextTimes(time: string, name: string) {
  automated.setClock(time);
  const loaded = valueOf(await window.calls.loadTriggers(project.site));
  return loaded.find((trigger) => trigger.name === name)!.timetable!.next;
}

test("a schedule is off until it is turned on here, whatever its default status", async () => {
  expect(await automated.resume()).toEqual([]);
  const { output } = await project.daglens("schedule", "-f", "definitions.py");
  expect(output).toMatch(/^eager +off +Every hour/m);
});

test("a tick launches one run, with its scheduled time and Dagster's tags", async () => {
  const eager = await startedAt("2025-02-01T09:30Z", "eager");
  await eager.reach("2025-02-01T10:00:07Z");

  expect(project.notes()).toEqual(["2025-02-01T10:00+00:00"]);
  const [run] = await eager.runsEnded();
  expect(run!.tags).toMatchObject({
    "dagster/schedule_name": "eager",
    ".dagster/scheduled_execution_time": "2025-02-01T10:00:00+00:00",
  });
});

test("a time that daylight saving skips or repeats fires once", async () => {
  const spring = await startedAt("2025-03-30T00:00Z", "berlin");
  await spring.reach("2025-03-30T01:00Z");
  await spring.stop();
  const autumn = await startedAt("2025-10-26T00:00Z", "berlin");
  await autumn.reach("2025-10-26T00:30Z");
  await autumn.reach("2025-10-26T01:30Z");

  expect(project.notes()).toEqual(["2025-03-30T03:00+02:00", "2025-10-26T02:30+01:00"]);
  expect((await autumn.status())!.missed).toEqual([]);
});

test("an hourly schedule keeps to real hours on the day that has 25", async () => {
  const next = await nextTimes("2025-10-25T22:30Z", "berlin_hourly");
  const hours = next.map((time) => describeTime({ time, timezone: "Europe/Berlin" }).slice(11, 13));
  expect(hours).toEqual(["01", "02", "02", "03", "04"]);

  const hourly = await startedAt("2025-10-25T22:30Z", "berlin_hourly");
  await hourly.reach("2025-10-26T03:30Z");
  expect((await hourly.status())!.missed).toEqual(next);
});

test("after a sleep, missed ticks are offered, and run oldest first when asked for", async () => {
  const daily = await startedAt("2025-01-02T12:00Z", "fill_schedule");
  await daily.reach("2025-01-06T02:01Z");
  expect(project.notes()).toEqual(["day 2025-01-05"]);
  const offer = await project.daglens(
    "schedule",
    "missed",
    "fill_schedule",
    "-f",
    "definitions.py",
  );
  expect(offer.output).toContain("2025-01-05 02:00 UTC\n3 missed ticks.");

  await daily.settleMissed("all");
  await expect.poll(() => daily.ticks()).toHaveLength(4);
  const [, ...runs] = (await daily.runsEnded()).map(({ summary }) => summary.partition);
  expect(runs).toEqual(["2025-01-02", "2025-01-03", "2025-01-04"]);
  expect((await daily.status())!.missed).toEqual([]);
});

test("an edited cron offers only the times that were due under the old one", async () => {
  const edited = await startedAt("2025-04-01T05:00Z", "edited");
  await edited.reach("2025-04-01T06:00Z");
  const tomorrow = automated.now + 24 * 3_600_000;
  window.dispose();
  await expect.poll(async () => (await edited.status())!.state).toBe("paused");
  project.edit("definitions.py", '"0 6 * * *"', '"0 6-10 * * *"');
  automated.setClock("2025-04-02T09:01Z");
  window = await automated.openWindow();
  await automated.resume();
  await expect.poll(async () => (await edited.status())!.missed).toEqual([tomorrow]);

  await edited.settleMissed("none");
  await edited.reach("2025-04-02T10:00Z");
  expect(project.notes()).toEqual(["2025-04-01T06:00+00:00", "2025-04-02T10:00+00:00"]);
});

test("an edited cron takes effect by itself, and invents no missed tick", async () => {
  const edited = await startedAt("2025-04-03T11:00Z", "moved");
  await edited.reach("2025-04-03T15:01Z");
  project.edit("definitions.py", '"0 5-10 * * *"', '"0 12-16 * * *"');
  await expect
    .poll(async () => (await edited.status())!.timetable?.cron)
    .toEqual(["0 12-16 * * *"]);
  expect((await edited.status())!.missed).toEqual([]);
});

test("history keeps a skip's reason, an exception and a refused run", async () => {
  const moody = await startedAt("2025-04-30T12:00Z", "moody");
  for (const day of [1, 2, 3]) await moody.reach(`2025-05-0${day}T00:00Z`);

  expect(await moody.outcomes()).toEqual([
    "skipped: Not on the first.",
    "failed: ValueError: Not on the second either.",
    "1 run refused",
  ]);
  const [skipped, , refused] = await moody.ticks();
  expect(skipped!.output).toBe("it is day 1\n");
  expect(refused!.requests[0]!.cause).toContain("ops.say.config.text");
});

test("a test tick shows the partition, and changes nothing", async () => {
  const before = await window.calls.runs({ limit: 100 });
  const at = ["--at", "2025-03-02T02:00Z", "-f", "definitions.py"];
  expect(await project.daglens("schedule", "test", "fill_schedule", ...at)).toEqual({
    code: 0,
    output: "fill_schedule at 2025-03-02 02:00 UTC would launch 1 run\n  run fill 2025-03-01\n",
  });
  expect(await window.calls.runs({ limit: 100 })).toEqual(before);
});

test("a misspelt name is refused with the nearest one", async () => {
  for (const verb of ["start", "stop"]) {
    expect(await project.daglens("schedule", verb, "berlim", "-f", "definitions.py")).toEqual({
      code: 2,
      output: 'There is no schedule "berlim". Did you mean berlin?\n',
    });
  }
});

test("a tick fires once across two windows, a killed runner and `daglens serve`", async () => {
  const lasting = await startedAt("2025-06-01T11:00Z", "lasting");
  const second = await automated.openWindow();
  valueOf(await second.calls.resumeTriggers(project.site));
  window.dispose();
  await lasting.reach("2025-06-01T12:00Z");
  second.dispose();
  await expect.poll(async () => (await lasting.status())!.state).toBe("paused");

  const runner = await project.runner();
  process.kill(runner.pid, "SIGKILL");
  await runner.closed;
  await automated.startRunner();
  expect((await lasting.status())!.state).toBe("paused");

  const serve = project.start(["serve", "-f", "definitions.py"]);
  await expect.poll(() => serve.output).toBe("Resumed the schedule lasting.\nready\n");
  await lasting.reach("2025-06-02T12:00Z");
  serve.child.kill();
  await serve.exit;
  expect(project.notes()).toEqual(["2025-06-01T12:00+00:00", "2025-06-02T12:00+00:00"]);
  expect(await lasting.outcomes()).toEqual(["1 run launched", "1 run launched"]);
});
