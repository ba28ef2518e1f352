/** Schedules in words. */
import cronstrue from "cronstrue";
import type { Schedule } from "../../common/model/graph.ts";

/** "At 06:00, only on Monday (UTC)". A cron string that makes no sense is given as it is. */
export function describeSchedule({ cron, timezone = "UTC" }: Schedule): string | undefined {
  return cron.length === 0 ? undefined : `${cron.map(inWords).join("; ")} (${timezone})`;
}

function inWords(cron: string): string {
  try {
    return cronstrue.toString(cron, { use24HourTimeFormat: true });
  } catch {
    return cron;
  }
}
