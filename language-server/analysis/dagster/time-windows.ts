/** Reads the arguments of the time-window partitions definitions, in all their spellings. */
import { allKnown, given, numberOf, positionals, stringOf } from "../evaluator/read.ts";
import type { Call, Value } from "../evaluator/values.ts";

/** A part that could not be read is undefined. */
export interface TimeWindows {
  start: Value | undefined;
  end: Value | undefined;
  format: string | undefined;
  cron: string | undefined;
  timezone: string | undefined;
}

const namedPeriod =
  /^dagster\.(hourly|daily|weekly|monthly)(?:PartitionsDefinition|_partitioned_config)$/i;

export function timeWindowsOf(call: Call): TimeWindows | undefined {
  const period = namedPeriod.exec(call.name)?.[1]?.toLowerCase();
  if (period === undefined && call.name !== "dagster.TimeWindowPartitionsDefinition")
    return undefined;
  // Past the first two, arguments that are given by position are rare, and are left unread.
  const isReadable = !call.gap && call.args.filter(({ name }) => name === undefined).length <= 2;
  const text = (value: Value | undefined, fallback?: string): string | undefined =>
    value ? stringOf(value) : isReadable ? fallback : undefined;

  const timezone = text(given(call, "timezone"), "UTC");
  if (period === undefined) {
    const [format, cron] = [text(given(call, "fmt", 1)), text(given(call, "cron_schedule"))];
    return { start: given(call, "start", 0), end: given(call, "end"), format, cron, timezone };
  }
  return {
    start: given(call, "start_date", 0),
    end: given(call, "end_date", call.name.endsWith("Definition") ? 1 : undefined),
    format: text(given(call, "fmt"), period === "hourly" ? "%Y-%m-%d-%H:%M" : "%Y-%m-%d"),
    cron: text(given(call, "cron_schedule"), cronOf(period, call)),
    timezone,
  };
}

function cronOf(period: string, call: Call): string | undefined {
  const offset = (name: string, fallback: number): number | undefined => {
    const value = given(call, name);
    return value ? numberOf(value) : fallback;
  };
  const parts = [
    offset("minute_offset", 0),
    period === "hourly" ? "*" : offset("hour_offset", 0),
    period === "monthly" ? offset("day_offset", 1) : "*",
    "*",
    period === "weekly" ? offset("day_offset", 0) : "*",
  ];
  return parts.includes(undefined) ? undefined : parts.join(" ");
}

/** The windows' cron, with the offsets that `build_schedule_from_partitioned_job` is given. */
export function shiftedCron({ cron }: TimeWindows, call: Call): string | undefined {
  const offsets = [
    given(call, "minute_of_hour", 3),
    given(call, "hour_of_day", 4),
    given(call, "day_of_month", 6),
    undefined,
    given(call, "day_of_week", 5),
  ];
  const parts = cron
    ?.split(/\s+/)
    .map((part, index) => (offsets[index] ? numberOf(offsets[index]) : part));
  return parts && allKnown(parts) && !call.gap ? parts.join(" ") : undefined;
}

/** The day of a `datetime(...)`, or a string as it is written. */
export function dateOf(value: Value | undefined): string | undefined {
  if (value?.kind !== "call" || value.name !== "datetime.datetime") return stringOf(value);
  const parts = positionals(value).slice(0, 3).map(numberOf);
  return allKnown(parts) && parts.length === 3
    ? parts.map((part) => String(part).padStart(2, "0")).join("-")
    : undefined;
}
