/** Hints about a cron string that need no Python. The times that do fire come from Dagster. */
import { CronExpressionParser } from "cron-parser";
import cronstrue from "cronstrue";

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

/** Empty if a cron string or the zone is not valid. */
export function estimateTimes(cron: string[], timezone: string, after: number, count = 5): number[] {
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
