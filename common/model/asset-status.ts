/** What history says about each asset. */
import type { AssetKey } from "./asset-key.ts";
import type { Freshness } from "./freshness.ts";
import type { Metadata } from "./metadata.ts";
import type { Outdated, SharedReason } from "./outdated.ts";
import type { PythonError } from "./python-error.ts";
import type { BuiltTable, StepKey, Wait } from "./run-event.ts";
import type { RunId } from "./run.ts";

export interface Materialization {
  at: number;
  /** Absent if another tool recorded it in the same Dagster instance. */
  run?: RunId;
  /** That tool's run. */
  foreignRun?: string;
  partition?: string;
  metadata: Metadata;
  /** Some of the local files that held the data. */
  files?: string[];
  table?: BuiltTable;
  /** No other run can load its value. */
  isTransient?: boolean;
  /** The data was only looked at. */
  observed?: true;
}

export interface CheckResult extends Materialization {
  name: string;
  passed: boolean;
  severity: "error" | "warning";
  description?: string;
  /** The check's step raised this, and so the check gave no result of its own. */
  error?: string;
  /** In a status: the asset has been built since, by another run. */
  old?: boolean;
}

/** The latest attempt to build the asset, for any partition. Another tool's has no `run`. */
export type Attempt = { run?: RunId; step: StepKey; at: number; partition?: string } & (
  | { state: "queued" | "succeeded" | "skipped" | "canceled" }
  | { state: "running"; wait?: Wait }
  | { state: "failed"; error: PythonError }
  /** `by` names the failed step, or the failed check if it was one. */
  | { state: "blocked"; by: string }
);

export type PartitionState =
  "missing" | "materialized" | "outdated" | "check-failed" | "failed" | "queued" | "running";

export interface Stretch {
  state: PartitionState;
  length: number;
}

/** Known once the code location has been loaded, since partition keys come from Dagster. */
export interface PartitionSummary {
  total: number;
  materialized: number;
  latestKey?: string;
  /** Every partition's state in key order, with neighbours of equal state folded together. */
  stretches: Stretch[];
  /** Why those that are outdated are so. Absent if none is. */
  reasons?: SharedReason[];
}

export interface AssetStatus {
  key: AssetKey;
  attempt?: Attempt;
  /** The latest materialization and the one before it or, if there is none, observations. */
  latest?: Materialization;
  previous?: Materialization;
  /** Each check's latest result. */
  checks: CheckResult[];
  /** With partitions, it is about the one that was built last. */
  outdated?: Outdated;
  /** For an asset that had a freshness policy when it was last loaded. */
  freshness?: Freshness;
  partitions?: PartitionSummary;
}

/** Newest first. */
export interface AssetHistory {
  materializations: Materialization[];
  checks: CheckResult[];
}

export function latestBuild(status: AssetStatus | undefined): Materialization | undefined {
  return status?.latest?.observed ? undefined : status?.latest;
}

/**
 * The partition that a click runs, given the statuses of the partitioned assets in it. A click runs
 * one partition, so after a range, as before any attempt, it is undefined and means the latest.
 */
export function lastAttemptedPartition(statuses: AssetStatus[]): string | undefined {
  const [newest] = statuses
    .flatMap(({ attempt }) => (attempt?.partition === undefined ? [] : [attempt]))
    .sort((a, b) => b.at - a.at);
  return newest?.partition?.includes("...") ? undefined : newest?.partition;
}
