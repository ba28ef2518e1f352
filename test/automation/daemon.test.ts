/** Daglens beside Dagster's real daemon, on one instance. */
import { expect, test } from "vitest";
import { describeTick } from "../../common/model/trigger-words.ts";
import { project as newProject } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";
import { Automated } from "./automated.ts";
import { query, runTags, startDaemon } from "./live-daemon.ts";

const hourMs = 3_600_000;
// Half a day ago, so that no other time of the schedules comes round during the test.
const time = (Math.floor(Date.now() / hourMs) - 12) * hourMs;

const files = {
  ...definitions(`
    @dg.op
    def crash():
        raise ValueError

    @dg.job
    def work():
        crash()

    @dg.sensor(job=work, minimum_interval_seconds=1)
    def shared(context):
        words = open("words.txt").read().split()
        new = words[int(context.cursor or 0):]
        context.update_cursor(str(len(words)))
        return [dg.RunRequest(tags={"word": word}) for word in new]

    @dg.run_failure_sensor(minimum_interval_seconds=1, default_status=dg.DefaultSensorStatus.RUNNING)
    def alarm(context):
        note(context.dagster_run.tags["word"])

    cron = "0 ${new Date(time).getUTCHours()} * * *"
    schedules = [dg.ScheduleDefinition(name=name, job=work, cron_schedule=cron) for name in ("ours", "theirs")]
    defs = dg.Definitions(schedules=schedules, sensors=[shared, alarm])`),
  "words.txt": "one",
  // The daemon's runs need only exist, so they stay in its queue.
  "../dagster/dagster.yaml": `
    telemetry: {enabled: false}
    run_coordinator:
      module: dagster.core.run_coordinator
      class: QueuedRunCoordinator
      config: {tag_concurrency_limits: [{key: dagster/tick, limit: 0}]}`,
};

test("a tick fires once, whether the daemon or Daglens gets to it first", async () => {
  const project = newProject(files);
  const automated = new Automated(project);
  const [ours, theirs] = [automated.schedule("ours"), automated.schedule("theirs")];
  const shared = automated.sensor("shared");
  await automated.startRunner();
  await automated.openWindow();

  automated.setClock(time - 60_000);
  await ours.start();
  await ours.reach(time);

  const stopDaemon = await startDaemon(project, "shared");
  const doneTicks = "select count(distinct selector_id) from job_ticks where status = 'SUCCESS'";
  await expect
    .poll(() => query(project, "schedules", doneTicks), { timeout: 200_000 })
    .toEqual([3]);

  automated.setClock(time - 60_000);
  await theirs.start();
  await theirs.reach(time);
  expect(await theirs.outcomes()).toEqual(["skipped: The Dagster daemon fired this tick."]);
  expect(runTags(project, "dagster/schedule_name")).toEqual(["ours", "theirs"]);

  for (const schedule of [ours, theirs]) await schedule.stop();
  automated.setClock(Date.now());
  await shared.start();
  expect((await shared.tickNow()).skipReason).toBe("The Dagster daemon is running this sensor.");

  // The daemon overlooks the runs of Daglens, so a failure sensor cannot be left to it.
  const alarm = automated.sensor("alarm");
  const alarmTicks = "select count(*) from job_ticks where tick_body like '%\"alarm\"%'";
  await expect.poll(() => query(project, "schedules", alarmTicks)[0]).toBeGreaterThan(0);
  await alarm.start();
  await alarm.tickNow();
  await project.run({ tags: { word: "by hand" } });
  await alarm.nextTick();
  await alarm.stop();
  await shared.tickNow();
  expect(project.notes()).toEqual(["by hand"]);

  // With no heartbeat left, Daglens carries on from the daemon's cursor, and hands it back.
  await stopDaemon();
  query(project, "history", "delete from daemon_heartbeats returning 1");
  project.write({ "words.txt": "one two" });
  expect(describeTick(await shared.nextTick())).toBe("1 run launched");
  expect(runTags(project, "word")).toEqual(["by hand", "one", "two"]);
  const cursors =
    "select job_body ->> '$.job_specific_data.cursor' from jobs where job_body ->> '$.origin.job_name' = 'shared'";
  expect(query(project, "schedules", cursors)).toEqual(["2"]);

  // So it does for a failure sensor, or the daemon would react again to what was seen to here.
  await alarm.start();
  const { cursor } = await alarm.tickNow();
  const alarms = () => query(project, "schedules", cursors.replace("shared", "alarm"));
  await expect.poll(alarms).toEqual([cursor]);
});

test("a daemon that has never run a sensor takes it over from our cursor", async () => {
  const project = newProject(files);
  // As Dagster names it.
  project.location.name = "definitions.py";
  const automated = new Automated(project);
  await automated.startRunner();
  await automated.openWindow();
  const shared = automated.sensor("shared");
  await shared.start();
  await shared.tickNow();
  await shared.stop();

  project.write({ "words.txt": "one two" });
  await startDaemon(project, "shared");
  await expect.poll(() => runTags(project, "word"), { timeout: 200_000 }).toContain("two");
  expect(runTags(project, "word")).toEqual(["one", "two"]);
});
