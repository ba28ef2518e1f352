/** The step-by-partition matrix: what its rows are about, and what its cells hold. */
import * as z from "zod/mini";
import type { AssetKey } from "./asset-key.ts";
import type { PartitionState, Stretch } from "./asset-status.ts";
import { branded } from "./brand.ts";
import type { RunId } from "./run.ts";

/** What one row is about: an asset or one of its checks, a whole job or one of its ops. */
export const Subject = z.union([
  z.object({ asset: branded<AssetKey>(), check: z.optional(z.string()) }),
  z.object({ job: z.string(), op: z.optional(z.string()) }),
]);
export type Subject = z.infer<typeof Subject>;

/** The key of the one cell of something that is not partitioned. */
export const unpartitioned = "";

/** Dagster's tags for a run's partition, and for the two ends of its range. */
export const partitionTags = [
  "dagster/partition",
  "dagster/asset_partition_range_start",
  "dagster/asset_partition_range_end",
];

export function orUnpartitioned(keys: string[]): string[] {
  return keys.length > 0 ? keys : [unpartitioned];
}

export interface MatrixRow {
  subject: Subject;
  label: string;
  stretches: Stretch[];
}

/** The rows that share one set of partitions, upstream first. */
export interface MatrixSection {
  /** The partitioning in words. Absent in the section for unpartitioned assets. */
  title?: string;
  /** The id of that partitioning, for a backfill's `keysOf`. */
  set?: string;
  keys: string[];
  /** Whether keys have two dimensions. */
  multi?: boolean;
  rows: MatrixRow[];
  /** The index of the key with the latest result. */
  latest?: number;
}

/** What one run did for one cell. */
export interface CellAttempt {
  state: "running" | "succeeded" | "failed" | "skipped" | "blocked" | "canceled";
  at: number;
  /** Absent if another tool recorded it in the same Dagster instance. */
  run?: RunId;
  step: string;
  /** The error's first line, or what blocked the step. */
  cause?: string;
}

export function subjectId(subject: Subject): string {
  const path =
    "asset" in subject ? ["asset", subject.asset, subject.check] : ["job", subject.job, subject.op];
  return JSON.stringify(path.filter((part) => part !== undefined));
}

export function foldStates(states: readonly PartitionState[]): Stretch[] {
  const stretches: Stretch[] = [];
  let last: Stretch | undefined;
  for (const state of states) {
    if (last?.state === state) last.length += 1;
    else stretches.push((last = { state, length: 1 }));
  }
  return stretches;
}

export function unfoldStates(stretches: Stretch[]): PartitionState[] {
  const states: PartitionState[] = [];
  for (const { state, length } of stretches) {
    for (let count = 0; count < length; count++) states.push(state);
  }
  return states;
}

export function countStates(stretches: Stretch[]): Partial<Record<PartitionState, number>> {
  const counts: Partial<Record<PartitionState, number>> = {};
  for (const { state, length } of stretches) counts[state] = (counts[state] ?? 0) + length;
  return counts;
}

/** Whether the data is there, whatever else is to be said about it. */
export function hasData(state: PartitionState): boolean {
  return state === "materialized" || state === "outdated" || state === "check-failed";
}

/**
 * A run has at most one partitions definition, and assets with none may join any run. Each item
 * tells an asset's definition from others, as well as the caller can.
 */
export function canShareRun(definitions: (string | undefined)[]): boolean {
  return new Set(definitions.filter((each) => each !== undefined)).size <= 1;
}
