/** Arguments that Dagster refuses for their shape, or for lack of another. */
import { argumentOf, given, isWhole, positionals } from "../../analysis/evaluator/read.ts";
import type { Call } from "../../analysis/evaluator/values.ts";
import { finding, type Finding } from "../core/finding.ts";
import { calleePlace } from "../core/places.ts";

export function invalidArguments(call: Call): Finding[] {
  if (call.gap) return [];
  switch (call.name) {
    case "dagster.RetryPolicy":
      return spreadWithoutDelay(call);
    case "dagster.MultiPartitionsDefinition":
      return wrongDimensions(call);
    case "dagster.ScheduleDefinition":
      return scheduleWithoutJob(call);
    case "dagster.asset":
      return [...batchesWithoutPartitions(call), ...loneDependency(call)];
    default:
      return [];
  }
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

function scheduleWithoutJob(call: Call): Finding[] {
  const targets = ["job", "job_name", "target", "pipeline_name"];
  if (positionals(call).length > 1 || targets.some((name) => argumentOf(call, name))) return [];
  const message = "This schedule has nothing to run. Give it a `job` or a `target`.";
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

function loneDependency(call: Call): Finding[] {
  const argument = argumentOf(call, "deps");
  return argument?.value.kind === "key"
    ? [finding("invalid-argument", argument.at, "`deps` takes a list. Put the key in brackets.")]
    : [];
}
