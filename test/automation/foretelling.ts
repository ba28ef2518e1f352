/** Simulates two hours, and then lets them pass in a real runner. */
import { expect } from "vitest";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Cells } from "../../common/model/trigger.ts";
import type { Options } from "../support/project.ts";
import { conditionSensor, hourMs, simulated, supposing } from "./simulated.ts";

export async function expectForetold(options: Options = {}) {
  const { project, automated, start, simulate } = await simulated(
    `
      hours = dg.HourlyPartitionsDefinition("2025-01-01-00:00")
      shops = dg.DynamicPartitionsDefinition(name="shops")

      @dg.asset
      def orders(): ...

      @dg.asset
      def rates():
          if os.path.exists("broken"): raise ValueError

      @dg.asset_check(asset=orders, blocking=True)
      def positive(): return dg.AssetCheckResult(passed=True)

      @dg.asset(deps=[orders], partitions_def=shops, automation_condition=When.eager() & When.all_deps_blocking_checks_passed())
      def sales(): ...

      @dg.asset(deps=[sales], automation_condition=When.on_cron("0 2 * * *"))
      def report(): ...

      @dg.asset(partitions_def=hours, automation_condition=When.on_missing())
      def clicks(): ...

      @dg.asset(deps=[rates], automation_condition=When.any_deps_match(When.execution_failed().newly_true()))
      def alarm(): ...

      @dg.asset(automation_condition=When.initial_evaluation())
      def once(): ...

      @dg.schedule(cron_schedule="0 * * * *", job=dg.define_asset_job("load", [orders]))
      def even(context):
          return dg.SkipReason() if context.scheduled_execution_time.hour % 2 else dg.RunRequest()

      defs = dg.Definitions(assets=[orders, rates, sales, report, clicks, alarm, once], asset_checks=[positive], schedules=[even])`,
    options,
  );
  const [sensor, schedule] = [automated.sensor(conditionSensor), automated.schedule("even")];
  await project.script(
    `import dagster; dagster.DagsterInstance.get().add_dynamic_partitions("shops", ["east", "west"])`,
  );
  await sensor.start();
  await sensor.tickNow();

  const simulation = await simulate({ hours: 2, suppositions: [supposing("rates", "fails", 1)] });
  const hourOf = (time: number) => new Date(time).getUTCHours();
  const line = (at: number, name: string, cells: Cells[]) =>
    cells.flatMap(({ asset, partitions }) =>
      (partitions.length > 0 ? partitions : [""]).map((key) =>
        `${hourOf(at)} ${name === conditionSensor ? "condition" : name} ${asset} ${key}`.trim(),
      ),
    );
  const foretold = simulation.runs
    .flatMap(({ at, cause, assets }) => ("name" in cause ? line(at, cause.name, assets) : []))
    .sort();
  expect(foretold).toEqual([
    "1 condition alarm",
    "1 condition clicks 2025-01-02-00:00",
    "2 condition clicks 2025-01-02-01:00",
    "2 condition report",
    "2 condition sales east",
    "2 condition sales west",
    "2 even orders",
  ]);
  // A real sensor ticks 240 times in two hours.
  expect(simulation.ticks).toBeLessThan(25);

  const happened = async () => {
    const { calls } = await project.runner();
    const lines = (await calls.runs({ limit: 100 })).map(async ({ id, state, startedAt }) => {
      const { spec, steps } = await project.details(id);
      const name = spec.tags?.["dagster/schedule_name"] ?? spec.tags?.["dagster/sensor_name"];
      if (!name || state !== "succeeded" || startedAt === start) return [];
      const partitions = spec.partition?.kind === "key" ? [spec.partition.key] : [];
      const built = steps.filter(({ key }) => key !== "orders_positive");
      const cells = built.map(({ key }) => ({ asset: key as string as AssetKey, partitions }));
      return line(startedAt, name, cells);
    });
    return (await Promise.all(lines)).flat().sort();
  };
  /** Goes through the first two ticks after each time, once their runs have ended. */
  const reach = async (hours: number, wanted: string[]) => {
    automated.setClock(start + hours * hourMs + 1_000);
    await expect.poll(happened).toEqual(wanted);
    automated.setClock(automated.now + 60_000);
    await sensor.tickNow();
    expect(await happened()).toEqual(wanted);
  };
  await schedule.start();
  await reach(0.5, foretold.slice(1, 2));
  automated.setClock(start + hourMs);
  project.write({ broken: "" });
  await project.run("rates");
  await reach(1, foretold.slice(0, 2));
  await reach(1.5, foretold);
  await reach(2, foretold);
}
