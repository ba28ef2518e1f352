/** Bodies that read a partition key, and runs that do not have the one they read. */
import { cachedBy } from "../../../common/collections.ts";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { boundJob, computationsOf } from "../../analysis/config/runnable.ts";
import type { Assets, Op } from "../../analysis/dagster/model.ts";
import { partitionsOf, type Repository } from "../../analysis/dagster/repository.ts";
import { given, itemsOf, numberOf } from "../../analysis/evaluator/read.ts";
import type { Call, Member } from "../../analysis/evaluator/values.ts";
import { contextReads, mayRead } from "../core/bodies.ts";
import type { LocationContext } from "../core/context.ts";
import { finding, type Finding } from "../core/finding.ts";
import { isNarrowed, requestsOf, type RunRequest } from "../core/requests.ts";
import type { Sources } from "../core/sources.ts";
import { foreignKey } from "./definitions.ts";
import { isUnpartitioned } from "./jobs.ts";

const needsPartition =
  /^(partition_(key|keys|key_range|time_window)|asset_partition_key_for_output)$/;

/** The reads that every run reaches. */
function partitionReads(context: LocationContext, definition: Op | Assets): Member[] {
  const reads = contextReads(context, definition, "partition").filter(
    ({ of }) => of.kind === "placeholder",
  );
  // A body may ask first, or try one read to see whether the others are safe.
  const asks = ({ name, guarded }: Member): boolean =>
    name.startsWith("has_partition") || (guarded && needsPartition.test(name));
  if (reads.some(asks)) return [];
  return reads.filter(({ name, conditional }) => !conditional && needsPartition.test(name));
}

export function partitionReadMistakes(context: LocationContext): Finding[] {
  const { repository } = context;
  const readers = repository.assetDefinitions.filter((each) => mayRead(each, "partition"));
  const ofAssets = readers.flatMap((assets) => {
    const { specs, call, gap } = assets;
    if (specs.some(({ partitions }) => partitions))
      return [...rangeMistakes(context, assets), ...windowMistakes(context, assets)];
    const reads = specs.length > 0 && !gap && !call.gap ? partitionReads(context, assets) : [];
    if (reads.length === 0) return [];
    // An unpartitioned asset sees the key of a partitioned run that it is part of.
    const inPartitionedJobs = assetsInPartitionedJobs(repository);
    if (!inPartitionedJobs || specs.some(({ key }) => inPartitionedJobs.has(key.key))) return [];
    return reads.map((read) => unpartitionedRead(read, "This asset"));
  });

  // A schedule or sensor can give any run a partition, by a tag.
  const targeted = new Set(repository.instigators.flatMap(({ targets }) => targets));
  const plainJobs = repository.jobs.filter(
    (job) =>
      job.definition.kind === "job" &&
      !targeted.has(job.definition) &&
      !given(job.definition.call, "tags") &&
      isUnpartitioned(repository, job),
  );
  const ofOps = plainJobs.flatMap((job) =>
    computationsOf(boundJob(repository, job)).flatMap((op) =>
      partitionReads(context, op).map((read) =>
        unpartitionedRead(read, `The job \`${job.definition.name ?? ""}\``),
      ),
    ),
  );
  return [...ofAssets, ...ofOps];
}

/** Undefined if that could be any of them. */
const assetsInPartitionedJobs = cachedBy((repository: Repository): Set<AssetKey> | undefined => {
  const jobs = repository.jobs.filter(
    (job) => job.definition.kind === "asset-job" && !isUnpartitioned(repository, job),
  );
  return jobs.every(({ assets }) => assets)
    ? new Set(jobs.flatMap(({ assets }) => assets ?? []))
    : undefined;
});

function unpartitionedRead({ name, at }: Member, subject: string): Finding {
  const message = `${subject} has no partitions, so reading \`${name}\` fails. Give it a \`partitions_def\`, or ask \`context.has_partition_key\` first.`;
  return finding("missing-partition", at, message);
}

function windowMistakes(context: LocationContext, assets: Assets): Finding[] {
  const isTimeless = assets.specs.every(
    ({ partitions }) =>
      partitions?.kind === "partitions" && /^(static|dynamic)$/.test(partitions.form),
  );
  if (!isTimeless || assets.gap) return [];
  const message =
    "This asset's partitions are not time-based, so they have no time window. Use `partition_key`.";
  return partitionReads(context, assets)
    .filter(({ name }) => name === "partition_time_window")
    .map(({ at }) => finding("missing-partition", at, message));
}

function rangeMistakes(context: LocationContext, assets: Assets): Finding[] {
  const policy = given(assets.call, "backfill_policy");
  if (policy?.kind !== "call") return [];
  const batchSize =
    policy.name === "dagster.BackfillPolicy.multi_run"
      ? numberOf(given(policy, "max_partitions_per_run", 0))
      : undefined;
  if (policy.name !== "dagster.BackfillPolicy.single_run" && (batchSize ?? 1) <= 1) return [];
  const message =
    "With this `backfill_policy` one run may cover many partitions, and `partition_key` then fails. Use `partition_keys`, `partition_key_range` or `partition_time_window`.";
  return partitionReads(context, assets)
    .filter(({ name }) => name === "partition_key")
    .map(({ at }) => finding("single-key-in-range-run", at, message));
}

export function requestedPartitionMistakes(context: LocationContext): Finding[] {
  return requestsOf(context).flatMap((request) => {
    const partitions = request.job && partitionsOf(context.repository, request.job);
    if (partitions?.kind !== "partitions") return [];
    const key = given(request.call, "partition_key");
    return key ? foreignKey(context.sources, partitions, key) : keylessRequest(context, request);
  });
}

function keylessRequest(context: LocationContext, request: RunRequest): Finding[] {
  const { job, call, instigator, at } = request;
  if (!job || isNarrowed(request) || call.name.endsWith("partitioned_job")) return [];
  // Tags can name a partition too.
  const tags = [call, instigator.call, job.definition.call].flatMap((each) =>
    ["tags", "tags_fn", "run_tags"].flatMap((name) => given(each, name) ?? []),
  );
  const mayNamePartition = tags.some(
    (each) =>
      each.kind !== "dict" ||
      each.gap !== undefined ||
      [...each.entries.values()].some(
        ({ key }) => key.kind !== "str" || key.value.includes("partition"),
      ),
  );
  if (mayNamePartition || call.args.filter(({ name }) => name === undefined).length > 2) return [];

  const reader = computationsOf(boundJob(context.repository, job)).find(
    (each) => partitionReads(context, each).length > 0,
  );
  if (!reader) return [];
  const remedy =
    call === instigator.call
      ? "Use `build_schedule_from_partitioned_job`, or return a `RunRequest` with a `partition_key`."
      : "Give it a `partition_key`.";
  return [
    finding(
      "missing-partition",
      at,
      `This run has no partition, and \`${reader.fn?.name ?? "an op"}\` reads one. ${remedy}`,
    ),
  ];
}

/** The `partition_key` of a `materialize` or `execute_in_process` call. */
export function launchedPartitionMistakes(sources: Sources, call: Call): Finding[] {
  const job =
    call.callee.kind === "member" && call.callee.of.kind === "job" ? call.callee.of : undefined;
  const assets = job || given(call, "selection") ? [] : itemsOf(given(call, "assets", 0));
  const specs = assets.flatMap((each) =>
    each.kind === "assets" && each.execution === "materializable" ? each.specs : [],
  );
  const partitions = job?.partitions ?? specs.find((spec) => spec.partitions)?.partitions;
  return partitions?.kind === "partitions"
    ? foreignKey(sources, partitions, given(call, "partition_key"))
    : [];
}
