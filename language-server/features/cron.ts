/** Schedules in words. */
import { describeCron } from "../../common/model/cron.ts";
import type { Schedule } from "../../common/model/graph.ts";

/** "At 06:00, only on Monday (UTC)". */
export function describeSchedule({ cron, timezone = "UTC" }: Schedule): string | undefined {
  return cron.length === 0 ? undefined : `${describeCron(cron)} (${timezone})`;
}
