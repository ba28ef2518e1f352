/** A backfill is many runs over a range of partitions, launched in dependency order. */
import * as z from "zod/mini";
import type { AssetKey } from "./asset-key.ts";
import type { PartitionState } from "./asset-status.ts";
import type { Branded } from "./brand.ts";
import type { JsonObject } from "./json.ts";
import type { KeyRange } from "./key-ranges.ts";
import { RunSpec, type RunId } from "./run.ts";

export type BackfillId = Branded<"BackfillId">;

/** Dagster's UI hides a run that has its own backfill tag and no backfill in its instance. */
export const backfillTag = "daglens/backfill";

/** The states that a backfill can be limited to. */
export const gapStates = [
  "missing",
  "failed",
  "check-failed",
  "outdated",
] satisfies PartitionState[];
export type GapState = (typeof gapStates)[number];

/** Without `from` or `to`, the range is open at that end. */
export const BackfillSpec = z.object({
  ...z.omit(RunSpec, { partition: true }).shape,
  from: z.optional(z.string()),
  to: z.optional(z.string()),
  /** The partitioning whose keys the range names. By default, the most upstream one that has them. */
  keysOf: z.optional(z.string()),
  /** Narrows the range in `keysOf` to these keys, such as those that a filter leaves on show. */
  among: z.optional(z.array(z.string())),
  only: z.optional(z.array(z.enum(gapStates))),
  /** How many runs at a time. */
  parallel: z.optional(z.number()),
});
export type BackfillSpec = z.infer<typeof BackfillSpec>;

/** Assets that are built together, with one run for each partition or batch. */
export interface StagePreview {
  title: string;
  /** Empty for a job of ops. */
  assets: AssetKey[];
  /** Empty for assets without partitions, which run once. */
  ranges: KeyRange[];
  partitions: number;
  runs: number;
  steps: number;
  /** Each run waits for the one before it, and a failure stops the rest. */
  sequential: boolean;
}

export interface BackfillPreview {
  /** Upstream first. */
  stages: StagePreview[];
  parallel: number;
  notices: string[];
}

/** An interrupted backfill has runs left, but its runner ended or its code no longer loads. */
export type BackfillState =
  "running" | "canceling" | "succeeded" | "failed" | "canceled" | "interrupted";

/** A blocked run was never launched, because something that it reads failed. */
export type BackfillRunState =
  "queued" | "running" | "succeeded" | "failed" | "blocked" | "canceled";

export interface BackfillFailure {
  /** A key, or `from...to`. */
  partition?: string;
  /** Absent if the launch was refused. */
  run?: RunId;
  cause: string;
}

export interface BackfillSummary {
  id: BackfillId;
  title: string;
  spec: BackfillSpec;
  /** What its config files said as it began, so that all its runs get the same. */
  pinnedConfig?: JsonObject;
  state: BackfillState;
  startedAt: number;
  endedAt?: number;
  /** The time that it has been at work, without the waits before it was resumed. */
  millisecondsSpent?: number;
  runs: Partial<Record<BackfillRunState, number>>;
  /** The first few. */
  failures: BackfillFailure[];
  /** An estimate from the pace so far. */
  millisecondsLeft?: number;
  /** Why it was interrupted, if the runner lived to know. */
  interruption?: string;
}

export function isActive({ state }: Pick<BackfillSummary, "state">): boolean {
  return state === "running" || state === "canceling";
}

export function totalRuns({ runs }: BackfillSummary): number {
  return Object.values(runs).reduce((sum, count) => sum + count, 0);
}

/** "12 of 31 runs succeeded, 1 failed, 2 running". */
export function describeProgress(backfill: BackfillSummary): string {
  const { runs } = backfill;
  const total = totalRuns(backfill);
  const others = (["failed", "blocked", "canceled", "running"] as const).flatMap((state) =>
    runs[state] ? `${runs[state]} ${state}` : [],
  );
  const succeeded = `${runs.succeeded ?? 0} of ${total} ${total === 1 ? "run" : "runs"} succeeded`;
  return [succeeded, ...others].join(", ");
}

export function describeTimeLeft(milliseconds: number): string {
  const seconds = Math.max(1, Math.round(milliseconds / 1000));
  if (seconds < 90) return `about ${seconds} s left`;
  const minutes = Math.round(seconds / 60);
  if (minutes < 90) return `about ${minutes} min left`;
  return `about ${Math.floor(minutes / 60)} h ${minutes % 60} min left`;
}
