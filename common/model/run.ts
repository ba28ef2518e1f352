import * as z from "zod/mini";
import type { AssetKey } from "./asset-key.ts";
import { branded, type Branded } from "./brand.ts";
import { CodeLocation } from "./code-location.ts";
import { counted } from "./counted.ts";
import type { Fork } from "./fork.ts";
import { CheckKey } from "./graph.ts";
import { JsonObject } from "./json.ts";
import type { PythonError } from "./python-error.ts";
import type { RerunPlan } from "./rerun.ts";
import type { Step, StepState } from "./step.ts";

/** The same id names the run in the user's Dagster instance. */
export type RunId = Branded<"RunId">;

const text = z.optional(z.string());
const assets = z.array(branded<AssetKey>());
/** Ancestors that were never materialized run too. */
const missingUpstream = z.optional(z.boolean());

/** For Dagster 0.11 and 0.12. Each may be left out where the pipeline has only one. */
export const PipelineChoices = z.object({
  mode: text,
  /** Brings a mode, config, tags and a solid selection. None is used unless it is named. */
  preset: text,
  partitionSet: text,
});
export type PipelineChoices = z.infer<typeof PipelineChoices>;

export const Selection = z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("assets"),
    keys: assets,
    missingUpstream,
    /** In place of all the checks of those assets. */
    checks: z.optional(z.array(CheckKey)),
  }),
  /** Dagster's asset selection syntax. */
  z.object({ kind: z.literal("query"), query: z.string(), missingUpstream }),
  z.object({ kind: z.literal("checks"), checks: z.array(CheckKey) }),
  z.object({
    kind: z.literal("job"),
    /** May be left out where there is one job. */
    name: text,
    repository: text,
    /** Dagster's op selection syntax. */
    ops: z.optional(z.array(z.string())),
    /** These two narrow an asset job. */
    assets: z.optional(assets),
    checks: z.optional(z.array(CheckKey)),
    ...PipelineChoices.shape,
  }),
]);
export type Selection = z.infer<typeof Selection>;

export const PartitionChoice = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("key"), key: z.string() }),
  z.object({
    kind: z.literal("range"),
    from: z.string(),
    to: z.string(),
    /** Marks a backfill's run, which a batched policy allows. */
    batch: z.optional(z.boolean()),
    /** A launch fills these in. */
    keys: z.optional(z.array(z.string())),
  }),
  /** Means no partition at all if the selection has none. */
  z.object({ kind: z.literal("latest") }),
]);
export type PartitionChoice = z.infer<typeof PartitionChoice>;

/** Those of a choice that a launch has settled. */
export function keysOf(choice: PartitionChoice | undefined): string[] {
  if (choice?.kind === "key") return [choice.key];
  return choice?.kind === "range" ? (choice.keys ?? []) : [];
}

/** A key, or `from...to`. */
export function partitionName(choice: PartitionChoice | undefined): string | undefined {
  if (choice?.kind === "range") return `${choice.from}...${choice.to}`;
  return choice?.kind === "key" ? choice.key : undefined;
}

/** What the user asked to run. */
export const RunSpec = z.object({
  location: CodeLocation,
  selection: Selection,
  partition: z.optional(PartitionChoice),
  config: z.optional(JsonObject),
  /** YAML files or globs, which Dagster reads and merges. `config` goes on top. */
  configFiles: z.optional(z.array(z.string())),
  tags: z.optional(z.record(z.string(), z.string())),
});
export type RunSpec = z.infer<typeof RunSpec>;

export type RunState = "running" | "canceling" | "succeeded" | "failed" | "canceled";

export interface RunSummary {
  id: RunId;
  /** The job's name, or the selected assets in a few words. */
  title: string;
  state: RunState;
  /** A key, or `from...to`. */
  partition?: string;
  /** When it was asked for, so that its time is all that the user waited. */
  startedAt: number;
  endedAt?: number;
  steps: Partial<Record<StepState, number>>;
  failedChecks: number;
  /** The run that this one re-executes. */
  parent?: RunId;
  /** The backfill that launched the run. */
  backfill?: string;
}

export interface Period {
  from: number;
  to: number;
}

export interface RunDetails {
  summary: RunSummary;
  spec: RunSpec;
  steps: Step[];
  /** The run config and tags, as Dagster recorded them. */
  config: JsonObject;
  tags: Record<string, string>;
  fork: Fork;
  /** Absent if the code was loaded already. */
  importTime?: Period;
  /** The Celery queue that the run was put on, for another machine to carry out. */
  queue?: string;
  /** False if outputs stayed in memory, so that the run can only be repeated whole. */
  resumable: boolean;
  notices: string[];
  /** Set for a run of only what was outdated. */
  rerun?: RerunPlan;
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
