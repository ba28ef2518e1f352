/** A condition sensor passes between Daglens and Dagster's live asset daemon, on one instance. */
import { expect, test } from "vitest";
import { automate, sensorName } from "../automation/conditioned.ts";
import { query, startDaemon } from "../automation/live-daemon.ts";

const patience = { timeout: 200_000 };

const source = `
  @dg.asset
  def parent(): ...

  @dg.asset(deps=[parent], automation_condition=dg.AutomationCondition.eager())
  def child(context): note("daemon" if "dagster/asset_evaluation_id" in context.run.tags else "daglens")

  sensor = dg.AutomationConditionSensorDefinition("${sensorName}", target="*", minimum_interval_seconds=1)
  defs = dg.Definitions(assets=[parent, child], sensors=[sensor], executor=dg.in_process_executor)`;
const unqueued =
  "run_coordinator: {module: dagster.core.run_coordinator, class: DefaultRunCoordinator}";

test.for(["current", "dagster-1.9"])(
  "on %s, each update of a parent runs its child once, whoever has the sensor",
  { timeout: 900_000 },
  async (environment) => {
    const { project, automated, sensor, notes } = await automate(source, {
      environment,
      instance: unqueued,
    });
    // As Dagster names it.
    project.location.name = "definitions.py";
    const expected: string[] = [];
    const followedBy = async (who: string) => {
      expected.push(who);
      await expect.poll(notes, patience).toEqual(expected);
      const open = "select count(*) from runs where status != 'SUCCESS'";
      await expect.poll(() => query(project, "history", open), patience).toEqual([0]);
    };
    const tick = () => {
      automated.setClock(Math.max(Date.now(), automated.now + 1000));
      return sensor.tickNow();
    };
    const idleDaemonTicks = () =>
      query(
        project,
        "schedules",
        "select count(*) from job_ticks where status = 'SKIPPED'",
      )[0] as number;

    // Dagster overlooks a parent's update if the same tick finds the child updated.
    const daemonIdles = () =>
      expect.poll(idleDaemonTicks, patience).toBeGreaterThan(idleDaemonTicks() + 1);

    await sensor.start();
    await tick();
    await project.run("parent");
    await followedBy("daglens");
    await tick();
    await sensor.stop();

    // Only our cursor can tell the daemon that this update is new.
    await project.run("parent");
    const stopDaemon = await startDaemon(project, sensorName);
    await followedBy("daemon");
    await daemonIdles();

    await sensor.start();
    expect((await tick()).skipReason).toBe("The Dagster daemon is running this sensor.");
    await project.run("parent");
    await followedBy("daemon");

    await stopDaemon();
    query(project, "history", "delete from daemon_heartbeats returning 1");
    expect((await tick()).skipReason).toBe("No condition asks for a run.");
    await project.run("parent");
    await followedBy("daglens");
    await tick();
    await sensor.stop();

    await startDaemon(project, sensorName);
    await daemonIdles();
    expect(notes()).toEqual(expected);
  },
);

test("a daemon that evaluates conditions without sensors is left to it, and then followed", async () => {
  const instance = `${unqueued}\nauto_materialize: {use_sensors: false, minimum_interval_seconds: 1}`;
  const { project, automated, sensor, notes } = await automate(source, { instance });
  const stopDaemon = await startDaemon(project, sensorName);
  const idle = "select count(*) from job_ticks where status = 'SKIPPED'";
  await expect.poll(() => query(project, "schedules", idle)[0], patience).toBeGreaterThan(0);
  automated.setClock(Date.now());
  await sensor.start();
  expect((await sensor.tickNow()).skipReason).toBe("The Dagster daemon is running this sensor.");

  await stopDaemon();
  query(project, "history", "delete from daemon_heartbeats returning 1");
  await sensor.stop();
  await project.run("parent");
  automated.setClock(Date.now());
  await sensor.start();
  await expect.poll(notes).toEqual(["daglens"]);
});
