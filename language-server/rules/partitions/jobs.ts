/** How jobs are partitioned, and the schedules that are built from that. */
import type { AssetJob, Instigator, Partitions } from "../../analysis/dagster/model.ts";
import { partitionsAmong, partitionsOf } from "../../analysis/dagster/repository.ts";
import type { Repository, ResolvedJob } from "../../analysis/dagster/repository.ts";
import { timeWindowsOf } from "../../analysis/dagster/time-windows.ts";
import { argumentOf, given, positionals } from "../../analysis/evaluator/read.ts";
import type { Call } from "../../analysis/evaluator/values.ts";
import type { LocationContext } from "../core/context.ts";
import { finding, type Finding } from "../core/finding.ts";
import { calleePlace } from "../core/places.ts";
import { differenceOf } from "./definitions.ts";

/** False if anything that could not be read might make it partitioned. */
export function isUnpartitioned(repository: Repository, job: ResolvedJob): boolean {
  const { call, kind } = job.definition;
  const config = given(call, "config");
  const hasPlainConfig =
    !config ||
    config.kind === "dict" ||
    (config.kind === "call" && config.name === "dagster.RunConfig");
  const knowsAssets = kind === "job" || (job.assets !== undefined && repository.gaps.length === 0);
  return knowsAssets && hasPlainConfig && !call.gap && !partitionsOf(repository, job);
}

export function mixedPartitions({ repository }: LocationContext): Finding[] {
  return repository.jobs.flatMap((job) => {
    const { definition } = job;
    if (definition.kind !== "asset-job" || !runsAsOne(definition)) return [];
    const owners = [...partitionsAmong(job, repository)].map(([partitions, key]) => ({
      partitions,
      owner: `\`${key}\``,
    }));
    if (definition.partitions)
      owners.unshift({ partitions: definition.partitions, owner: "the job itself" });
    const [first, ...others] = owners.filter(
      (each): each is { partitions: Partitions; owner: string } =>
        each.partitions.kind === "partitions",
    );
    for (const other of others) {
      const difference = first && differenceOf(first.partitions, other.partitions);
      if (!difference) continue;
      const selection = argumentOf(
        definition.call,
        "selection",
        definition.call.name === "dagster.define_asset_job" ? 1 : undefined,
      );
      const message = `One job has one set of partitions, but ${first.owner} and ${other.owner} are partitioned differently: ${difference}. Share one definition, or split the job.`;
      return finding(
        "mixed-partitions",
        selection?.nameAt ?? selection?.at ?? calleePlace(definition.call),
        message,
      );
    }
    return [];
  });
}

/** An automation sensor's target, like an `asset_selection`, is only what its runs pick from. */
function runsAsOne({ call }: AssetJob): boolean {
  return !call.name.includes("Automation") && !given(call, "asset_selection");
}

export function invalidPartitionedSchedules({ repository }: LocationContext): Finding[] {
  const built = repository.instigators.filter(
    ({ call }) => call.name === "dagster.build_schedule_from_partitioned_job",
  );
  return built.flatMap((schedule) => {
    const job = repository.jobs.find(({ definition }) => definition === schedule.targets[0]);
    return job ? scheduleMistakes(repository, schedule, job) : [];
  });
}

function scheduleMistakes(
  repository: Repository,
  { call }: Instigator,
  job: ResolvedJob,
): Finding[] {
  if (isUnpartitioned(repository, job)) {
    const message = "This job is not partitioned. Use `ScheduleDefinition` for it.";
    return [
      finding("invalid-partitioned-schedule", argumentOf(call, "job", 0)?.at ?? call.at, message),
    ];
  }
  const partitions = partitionsOf(repository, job);
  if (partitions?.kind !== "partitions") return [];
  if (!timeWindowsOf(partitions.call)) return timelessMistakes(call, job, partitions);
  const remedies = {
    execution_timezone: "Set `timezone` on the partitions instead.",
    cron_schedule: "Shift its ticks with `hour_of_day` or `minute_of_hour` instead.",
  };
  const period = given(partitions.call, "cron_schedule") ? "time" : partitions.form;
  const tooCoarse = (offsetsRefused[period] ?? []).map(
    (name) => [name, `They are ${partitions.form}.`] as const,
  );
  return [...Object.entries(remedies), ...tooCoarse].flatMap(([name, remedy]) => {
    const argument = argumentOf(call, name);
    if (argument?.value.kind !== "str" && argument?.value.kind !== "int") return [];
    const message = `This schedule follows its job's time partitions, so it cannot be given \`${name}\`. ${remedy}`;
    return finding("invalid-partitioned-schedule", argument.nameAt ?? argument.at, message);
  });
}

const offsetsRefused: Record<string, string[] | undefined> = {
  hourly: ["hour_of_day"],
  daily: ["day_of_week", "day_of_month"],
};

function timelessMistakes(
  call: Call,
  { definition }: ResolvedJob,
  { form }: Partitions,
): Finding[] {
  const report = (message: string): Finding[] => [
    finding("invalid-partitioned-schedule", calleePlace(call), message),
  ];
  if (form === "dynamic")
    return report("A schedule cannot be built from dynamic partitions. Write it with `@schedule`.");
  if (form !== "static" || call.gap || definition.call.gap || positionals(call).length > 1)
    return [];
  if (!definition.partitions && !given(definition.call, "config"))
    return report(
      "Dagster takes this job's partitions for time-based, since only its assets name them. Give the job their `partitions_def`, and the schedule a `cron_schedule`.",
    );
  return given(call, "cron_schedule")
    ? []
    : report("Static partitions do not say when to run. Give the schedule a `cron_schedule`.");
}
