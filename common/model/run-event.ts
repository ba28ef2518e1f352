/** What happens in a run. Events are stored in order, and every state is derived from them. */
import * as z from "zod/mini";
import type { AssetKey } from "./asset-key.ts";
import { branded, type Branded } from "./brand.ts";
import { Metadata } from "./metadata.ts";
import { Frame, PythonError } from "./python-error.ts";
import type { Decision, Part } from "./rerun.ts";

/** Dagster's own step key: `graph.op`, or `op[key]` for a mapped step. */
export type StepKey = Branded<"StepKey">;

const step = branded<StepKey>();
/** A table or view in a DuckDB file. With no schema, it may be in any. */
const BuiltTable = z.object({
  database: z.string(),
  schema: z.optional(z.string()),
  name: z.string(),
});
export type BuiltTable = z.infer<typeof BuiltTable>;

const report = {
  step,
  asset: branded<AssetKey>(),
  partition: z.optional(z.string()),
  metadata: Metadata,
};

export const LogLevel = z.enum(["debug", "info", "warning", "error", "critical"]);
export type LogLevel = z.infer<typeof LogLevel>;

/** Why a started step is standing still. */
export const Wait = z.discriminatedUnion("on", [
  z.object({ on: z.literal("lock"), path: z.string() }),
  z.object({ on: z.literal("pool"), pool: z.string() }),
  /** The run has not started: these runs fill one of the instance's limits. */
  z.object({ on: z.literal("runs"), limit: z.string(), runs: z.array(z.string()) }),
  /** The run has not started: this backfill is building its inputs. */
  z.object({ on: z.literal("backfill"), backfill: z.string() }),
  /** debugpy's adapter is listening on this loopback port. */
  z.object({ on: z.literal("debugger"), port: z.number() }),
  /** For a Celery worker. `depth` counts the queue's messages. Redis cannot count its workers. */
  z.object({
    on: z.literal("queue"),
    queue: z.string(),
    depth: z.number(),
    workers: z.optional(z.number()),
  }),
  z.object({ on: z.literal("task"), queue: z.string(), worker: z.optional(z.string()) }),
  z.object({ on: z.literal("broker"), address: z.string() }),
  /** The task has ended, and the step needs back the slot that it gave up. */
  z.object({ on: z.literal("slot") }),
]);
export type Wait = z.infer<typeof Wait>;

export const Progress = z.object({
  /** From 0 to 1. */
  fraction: z.optional(z.number()),
  message: z.optional(z.string()),
  metadata: Metadata,
});
export type Progress = z.infer<typeof Progress>;

export const ThreadStack = z.object({
  name: z.string(),
  /** Outermost first. */
  frames: z.array(Frame),
});
export type ThreadStack = z.infer<typeof ThreadStack>;

/** The events that come from Python. */
export const WorkerEvent = z.discriminatedUnion("type", [
  /** Start-up is over, and the step's inputs and body come next. */
  z.object({ type: z.literal("started"), step }),
  z.object({
    type: z.literal("output"),
    step,
    name: z.string(),
    mappingKey: z.optional(z.string()),
  }),
  /** With `hasWritten`, its body wrote a file or a database. */
  z.object({ type: z.literal("succeeded"), step, hasWritten: z.optional(z.boolean()) }),
  z.object({ type: z.literal("failed"), step, error: PythonError }),
  z.object({ type: z.literal("skipped"), step }),
  /** A process that runs all steps has come to a conditional one, and waits for its verdict. */
  z.object({ type: z.literal("reached"), step }),
  z.object({
    type: z.literal("retrying"),
    step,
    delaySeconds: z.number(),
    error: z.optional(PythonError),
  }),
  /** With no `wait`, the step is moving again. */
  z.object({ type: z.literal("waiting"), step, wait: z.optional(Wait) }),
  /** The step has its result, and its process has not ended. These threads keep it alive. */
  z.object({ type: z.literal("stalled"), step, threads: z.array(ThreadStack) }),
  /** A remote task's report. What it leaves out stays as it was. */
  z.object({ type: z.literal("progressed"), step, ...Progress.shape }),
  z.object({
    type: z.literal("materialized"),
    ...report,
    /** Of the data. If it equals the last one's, the assets that load this one stay fresh. */
    digest: z.optional(z.string()),
    /** The digest is of the value that the IO manager was given, which may not be what it now holds. */
    isUnconfirmed: z.optional(z.boolean()),
    /** Its stored file has the same bytes as the one that it replaced, which was written at this time. */
    sameAsStoredAt: z.optional(z.number()),
    /** The IO manager keeps the value in memory, or under this run's id. */
    isTransient: z.optional(z.boolean()),
    /** Some of the local files that hold the data. */
    files: z.optional(z.array(z.string())),
    table: z.optional(BuiltTable),
    /** From Dagster 0.11 and 0.12: the solid that wrote the asset, and the assets that it read. */
    lineage: z.optional(
      z.object({ job: z.string(), op: z.string(), parents: z.array(branded<AssetKey>()) }),
    ),
  }),
  z.object({ type: z.literal("observed"), ...report }),
  z.object({
    type: z.literal("checked"),
    ...report,
    name: z.string(),
    passed: z.boolean(),
    severity: z.enum(["error", "warning"]),
    description: z.optional(z.string()),
  }),
  /** `engine` marks Dagster's own remarks, as opposed to the user's. */
  z.object({
    type: z.literal("logged"),
    step: z.optional(step),
    level: LogLevel,
    text: z.string(),
    engine: z.boolean(),
  }),
]);
export type WorkerEvent = z.infer<typeof WorkerEvent>;

export type RunEvent =
  | WorkerEvent
  /** The step is part of the run. Mapped steps are planned when their producer ends. */
  | ({ type: "planned"; step: StepKey; needs: StepKey[]; isConditional?: boolean } & Part)
  /** Settles a conditional step. The outputs that are `kept` stand as an earlier run stored them. */
  | { type: "decided"; step: StepKey; runs: boolean; decisions: Decision[]; kept: string[] }
  | { type: "queued"; step: StepKey }
  | { type: "launched"; step: StepKey }
  /** The step's process has ended, hooks and teardown included. */
  | { type: "exited"; step: StepKey }
  | { type: "abandoned"; step: StepKey; blockedBy: StepKey }
  | { type: "canceled"; step: StepKey }
  /** Standard output and error, in whole lines without the last line break. */
  | { type: "printed"; step?: StepKey; text: string };

/** `id` grows with each event of a store, so it serves as a cursor. */
export type StoredEvent = RunEvent & { id: number; at: number };
