import type { AssetKey } from "./asset-key.ts";
import type { Branded } from "./brand.ts";
import type { CodeLocation } from "./code-location.ts";
import { counted } from "./counted.ts";
import type { Fork } from "./fork.ts";
import type { CheckKey } from "./graph.ts";
import type { JsonObject } from "./json.ts";
import type { PythonError } from "./python-error.ts";
import type { Step, StepState } from "./step.ts";

/** The same id names the run in the user's Dagster instance. */
export type RunId = Branded<"RunId">;

export type Selection =
  /** With `missingUpstream`, ancestors that were never materialized run too. */
  | { kind: "assets"; keys: AssetKey[]; missingUpstream?: boolean }
  /** Dagster's asset selection syntax. */
  | { kind: "query"; query: string; missingUpstream?: boolean }
  | { kind: "checks"; checks: CheckKey[] }
  /** The name may be left out where there is one job. `ops` takes Dagster's op selection syntax. */
  | ({
      kind: "job";
      name?: string;
      repository?: string;
      ops?: string[];
      /** These narrow an asset job. */
      assets?: AssetKey[];
      checks?: CheckKey[];
    } & PipelineChoices);

/** For Dagster 0.11 and 0.12. Each may be left out where the pipeline has only one. */
export interface PipelineChoices {
  mode?: string;
  /** Brings a mode, config, tags and a solid selection. None is used unless it is named. */
  preset?: string;
  partitionSet?: string;
}

export type PartitionChoice =
  | { kind: "key"; key: string }
  /** `batch` marks a backfill's run, which a batched policy allows. A launch fills in `keys`. */
  | { kind: "range"; from: string; to: string; batch?: boolean; keys?: string[] }
  /** Means no partition at all if the selection has none. */
  | { kind: "latest" };

/** What the user asked to run. */
export interface RunSpec {
  location: CodeLocation;
  selection: Selection;
  partition?: PartitionChoice;
  config?: JsonObject;
  /** YAML files or globs, which Dagster reads and merges. `config` goes on top. */
  configFiles?: string[];
  tags?: Record<string, string>;
}

export type RunState = "running" | "canceling" | "succeeded" | "failed" | "canceled";

export interface RunSummary {
  id: RunId;
  /** The job's name, or the selected assets in a few words. */
  title: string;
  state: RunState;
  /** A key, or `from...to`. */
  partition?: string;
  startedAt: number;
  endedAt?: number;
  steps: Partial<Record<StepState, number>>;
  failedChecks: number;
  /** The run that this one re-executes. */
  parent?: RunId;
  /** The backfill that launched the run. */
  backfill?: string;
}

export interface RunDetails {
  summary: RunSummary;
  spec: RunSpec;
  steps: Step[];
  /** The run config and tags, as Dagster recorded them. */
  config: JsonObject;
  tags: Record<string, string>;
  fork: Fork;
  /** The Celery queue that the run was put on, for another machine to carry out. */
  queue?: string;
  /** False if outputs stayed in memory, so that the run can only be repeated whole. */
  resumable: boolean;
  notices: string[];
  /** The instance's `run_retries` asks for another try, which is `retriedAs` once it is launched. */
  willRetry?: boolean;
  retriedAs?: RunId;
  /** A failure that belongs to no step, such as the runner being killed. */
  error?: PythonError;
}

export function isOver(state: RunState): boolean {
  return state !== "running" && state !== "canceling";
}

/** "succeeded, 1 check failed" is an outcome of its own: the run is green, but the data is not. */
export function describeOutcome({ state, failedChecks }: RunSummary): string {
  if (failedChecks === 0) return state;
  return `${state}, ${counted(failedChecks, "check")} failed`;
}
