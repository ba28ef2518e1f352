/** Arguments that Dagster refuses for their value, or for lack of another. */
import { listNames } from "../../../common/model/config/describe.ts";
import { timeWindowsOf } from "../../analysis/dagster/time-windows.ts";
import {
  allKnown,
  argumentOf,
  given,
  isWhole,
  numberOf,
  positionals,
} from "../../analysis/evaluator/read.ts";
import type { Call, Value } from "../../analysis/evaluator/values.ts";
import { finding, type Finding } from "../core/finding.ts";
import { calleePlace } from "../core/places.ts";

export function invalidArguments(call: Call): Finding[] {
  // A decorator that is used bare is not called a second time, which is when it would fail.
  if (call.gap || (call.name === "dagster.schedule" && call.args[0]?.value.kind === "function"))
    return [];
  return [
    ...missingArguments(call),
    ...offsetsOutOfRange(call),
    ...(checks[call.name]?.(call) ?? []),
  ];
}

const checks: Record<string, ((call: Call) => Finding[]) | undefined> = {
  "dagster.RetryPolicy": spreadWithoutDelay,
  "dagster.MultiPartitionsDefinition": wrongDimensions,
  "dagster.asset": batchesWithoutPartitions,
  "dagster.FreshnessPolicy.time_window": warningAfterFailure,
};

// Dagster 0.12 takes a `pipeline_name`, which no message offers.
const scheduleTargets = "job target job_name pipeline_name";

/** The groups of keywords of which one has to be given, unless so many are given by position. */
const required: Record<string, [group: string, positionals: number][] | undefined> = {
  "dagster.ScheduleDefinition": [
    [scheduleTargets, 2],
    ["cron_schedule", 2],
  ],
  "dagster.schedule": [[scheduleTargets, 2]],
  "dagster.asset_check": [["asset", 1]],
  "dagster.run_status_sensor": [["run_status pipeline_run_status", 1]],
  "dagster.DynamicPartitionsDefinition": [["name partition_fn", 1]],
  "dagster.TimeWindowPartitionsDefinition": [["cron_schedule schedule_type", 3]],
};

function missingArguments(call: Call): Finding[] {
  return (required[call.name] ?? []).flatMap(([group, enough]) => {
    const names = group.split(" ");
    if (positionals(call).length >= enough || names.some((name) => argumentOf(call, name)))
      return [];
    const offered = names.filter((name) => !name.startsWith("pipeline"));
    const message = `\`${call.name.replace("dagster.", "")}\` needs ${listNames(offered, "or")}.`;
    return finding("invalid-argument", calleePlace(call), message);
  });
}

function offsetsOutOfRange(call: Call): Finding[] {
  if (!timeWindowsOf(call) || given(call, "cron_schedule")) return [];
  const lastDay = /weekly/i.test(call.name) ? 7 : /monthly/i.test(call.name) ? 31 : undefined;
  const lastHour = /hourly/i.test(call.name) ? undefined : 23;
  const limits = { minute_offset: 59, hour_offset: lastHour, day_offset: lastDay };
  return Object.entries(limits).flatMap(([name, limit]) => {
    const argument = argumentOf(call, name);
    const offset = numberOf(argument?.value);
    if (!argument || limit === undefined || offset === undefined) return [];
    if (offset >= 0 && offset <= limit) return [];
    const message = `\`${name}\` says where each window starts, so it lies between 0 and ${limit}.`;
    return finding("invalid-argument", argument.at, message);
  });
}

function spreadWithoutDelay(call: Call): Finding[] {
  if (given(call, "delay", 1)) return [];
  return ["backoff", "jitter"].flatMap((name) => {
    const argument = argumentOf(call, name);
    if (argument?.value.kind !== "external" || !argument.value.name.startsWith("dagster."))
      return [];
    const message = `\`${name}\` changes the wait between retries, so it needs a \`delay\`.`;
    return finding("invalid-argument", argument.nameAt ?? argument.at, message);
  });
}

function wrongDimensions(call: Call): Finding[] {
  const dimensions = given(call, "partitions_defs", 0);
  if (dimensions?.kind !== "dict" || !isWhole(dimensions) || dimensions.entries.size === 2)
    return [];
  const message = `Dagster takes exactly two dimensions, and this has ${dimensions.entries.size}.`;
  return [finding("invalid-argument", calleePlace(call), message)];
}

function batchesWithoutPartitions(call: Call): Finding[] {
  const argument = argumentOf(call, "backfill_policy");
  const isBatched =
    argument?.value.kind === "call" && argument.value.name === "dagster.BackfillPolicy.multi_run";
  if (!isBatched || given(call, "partitions_def")) return [];
  const message = "An asset with no `partitions_def` cannot have a `multi_run` backfill policy.";
  return [finding("invalid-argument", argument.at, message)];
}

function warningAfterFailure(call: Call): Finding[] {
  const warning = argumentOf(call, "warn_window", 1);
  const [warn, fail] = [secondsOf(warning?.value), secondsOf(given(call, "fail_window", 0))];
  if (!warning || !warn || fail === undefined || warn < fail) return [];
  const message = "`warn_window` has to be shorter than `fail_window`.";
  return [finding("invalid-argument", warning.at, message)];
}

const secondsIn: Record<string, number | undefined> = {
  weeks: 604_800,
  days: 86_400,
  hours: 3600,
  minutes: 60,
  seconds: 1,
};

function secondsOf(span: Value | undefined): number | undefined {
  if (span?.kind !== "call" || span.name !== "datetime.timedelta" || span.gap) return undefined;
  const parts = span.args.map(({ name = "", value }) => {
    const [unit, count] = [secondsIn[name], numberOf(value)];
    return unit === undefined || count === undefined ? undefined : unit * count;
  });
  return allKnown(parts) ? parts.reduce((sum, part) => sum + part, 0) : undefined;
}
