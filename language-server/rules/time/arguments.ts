/** Cron strings, time zones and dates, in whichever of Dagster's calls they are given. */
import { timeWindowsOf } from "../../analysis/dagster/time-windows.ts";
import { argumentOf, given, itemsOf, stringOf } from "../../analysis/evaluator/read.ts";
import type { Call, Value } from "../../analysis/evaluator/values.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";
import type { Sources } from "../core/sources.ts";
import { cronFault } from "./cron.ts";
import { fitsFormat, formatExample, unitLostByFormat } from "./date-format.ts";
import { isTimeZone, nearestTimeZone } from "./time-zone.ts";

const takesCronFirst =
  /^dagster\.(schedule|FreshnessPolicy\.cron|AutomationCondition\.(on_cron|cron_tick_passed))$/;
const zoneKeywords = ["execution_timezone", "timezone", "cron_timezone"];

export function timeMistakes(sources: Sources, call: Call): Finding[] {
  if (!/^dagster\..*(chedule|artition|cron)/.test(call.name)) return [];
  const isCondition = call.name.includes("AutomationCondition");
  const keyword = call.name === "dagster.FreshnessPolicy.cron" ? "deadline_cron" : "cron_schedule";
  const cron = given(call, keyword, takesCronFirst.test(call.name) ? 0 : undefined);
  const zones = zoneKeywords.map((name) =>
    given(call, name, isCondition && name === "cron_timezone" ? 1 : undefined),
  );
  return [
    ...[cron, ...itemsOf(cron)].flatMap(cronMistake),
    ...zones.flatMap((zone) => zoneMistake(sources, zone)),
    ...dateMistakes(call),
  ];
}

function cronMistake(cron: Value | undefined): Finding[] {
  if (isEnvVar(cron)) return [finding("invalid-cron", cron.at, unresolvedVariable)];
  const fault = cron?.kind === "str" ? cronFault(cron.value) : undefined;
  if (!cron || !fault) return [];
  return [
    finding(
      fault.kind === "invalid" ? "invalid-cron" : "oversized-cron-step",
      cron.at,
      fault.message,
    ),
  ];
}

function zoneMistake(sources: Sources, zone: Value | undefined): Finding[] {
  if (isEnvVar(zone)) return [finding("unknown-time-zone", zone.at, unresolvedVariable)];
  if (zone?.kind !== "str" || zone.value === "" || isTimeZone(zone.value)) return [];
  const meant = nearestTimeZone(zone.value);
  const advice = didYouMean(meant) || " Use a name such as `America/New_York`.";
  const fix = sources.rename(spanOf(zone.at), zone.value, meant);
  return [
    finding("unknown-time-zone", zone.at, `\`${zone.value}\` is not a time zone.${advice}`, fix),
  ];
}

function dateMistakes(call: Call): Finding[] {
  const windows = timeWindowsOf(call);
  if (!windows) return [];
  const { start, end, format, cron } = windows;
  const findings = [start, end].flatMap((date) => {
    if (isEnvVar(date)) return finding("invalid-partition-date", date.at, unresolvedVariable);
    const text = stringOf(date);
    if (!date || !text || format === undefined || fitsFormat(text, format)) return [];
    const message = `\`${text}\` is not a date in the format \`${format}\`. Write it like ${formatExample(format)}, or set \`fmt\`.`;
    return finding("invalid-partition-date", date.at, message);
  });
  const lost =
    cron !== undefined && format !== undefined && !cronFault(cron)
      ? unitLostByFormat(cron, format)
      : undefined;
  if (lost === undefined) return findings;
  const message = `The windows start at different ${lost}s, and \`${format ?? ""}\` does not show the ${lost}, so several would share each key.`;
  return [
    ...findings,
    finding("coarse-partition-format", argumentOf(call, "fmt", 1)?.at ?? call.at, message),
  ];
}

const unresolvedVariable =
  "An `EnvVar` is resolved only in config. Here its name is taken for the value, so use `os.environ[...]`.";

function isEnvVar(value: Value | undefined): value is Call {
  return value?.kind === "call" && value.name === "dagster.EnvVar";
}
