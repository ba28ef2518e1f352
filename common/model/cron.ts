/** Hints about a cron string that need no Python. The times that do fire come from Dagster. */
import { CronExpressionParser } from "cron-parser";
import cronstrue from "cronstrue";
import type { Schedule } from "./graph.ts";
import type { ScheduledTime, TriggerStatus } from "./trigger.ts";

/** "At 02:00, only on Monday". What cannot be worded is shown as written. */
export function describeCron(cron: string[]): string {
  const words = cron.map((expression) => {
    try {
      return cronstrue.toString(expression, { use24HourTimeFormat: true });
    } catch {
      return expression;
    }
  });
  return words.join("; ");
}

/** The times of a schedule that ticks are Dagster's. Those of any other are estimated from source. */
export function upcomingTimes(
  source: Pick<Schedule, "cron" | "timezone"> | undefined,
  status: TriggerStatus | undefined,
  now: number,
): ScheduledTime[] {
  const loaded = status?.timetable;
  const isTicking = loaded && status.state === "on";
  const { cron = [], timezone = "UTC" } =
    (isTicking || !source?.cron.length ? loaded : source) ?? {};
  const times = isTicking ? loaded.next : estimateTimes(cron, timezone, now);
  return times.filter((time) => time > now).map((time) => ({ time, timezone }));
}

/** Empty if a cron string or the zone is not valid. */
function estimateTimes(cron: string[], timezone: string, after: number, count = 5): number[] {
  try {
    const times = cron.flatMap((expression) =>
      CronExpressionParser.parse(expression, { tz: timezone, currentDate: after })
        .take(count)
        .map((time) => time.getTime()),
    );
    return [...new Set(times)].sort((a, b) => a - b).slice(0, count);
  } catch {
    return [];
  }
}
