/** The contract with `runner/worker`. Types stop at Python, so each answer has a schema. */
import * as z from "zod/mini";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { branded } from "../../../common/model/brand.ts";
import { CheckKey, Graph } from "../../../common/model/graph.ts";
import type { JsonObject } from "../../../common/model/json.ts";
import { Table } from "../../../common/model/metadata.ts";
import { PythonError } from "../../../common/model/python-error.ts";
import { WorkerEvent, type StepKey } from "../../../common/model/run-event.ts";
import type { PartitionChoice, RunId, Selection } from "../../../common/model/run.ts";
import type { Debugging, LaunchForm } from "../../../common/protocol/runner.ts";
import { Executor, PlanStep } from "../../scheduler/plan.ts";
import type { KnownState } from "../../scheduler/schedule.ts";
import { automationCalls } from "./automation.ts";
import { call, type None } from "./call.ts";
import { instanceCalls, InstanceRules } from "./instance.ts";
import { partitionCalls } from "./partitions.ts";
import { remoteCalls } from "./remote.ts";
import { sharingCalls } from "./sharing.ts";

const texts = z.array(z.string());
const tags = z.record(z.string(), z.string());
const assets = z.array(branded<AssetKey>());
const config = z.custom<JsonObject>(
  (value: unknown) => typeof value === "object" && value !== null,
);
const nothing = z.null();
const preview = z.object({ source: z.string(), table: Table, truncated: z.boolean() });

/** A selection as Dagster resolved it: one job, the part of it to run, and the partition. */
const Target = z.object({
  repository: z.string(),
  job: z.string(),
  ops: z.optional(texts),
  mode: z.optional(z.string()),
  preset: z.optional(z.string()),
  partitionSet: z.optional(z.string()),
  assets: z.optional(assets),
  checks: z.optional(z.array(CheckKey)),
  partition: z.optional(
    z.discriminatedUnion("kind", [
      z.object({ kind: z.literal("key"), key: z.string() }),
      z.object({ kind: z.literal("range"), from: z.string(), to: z.string() }),
    ]),
  ),
  tags,
});
export type Target = z.infer<typeof Target>;

const Plan = z.object({
  steps: z.array(PlanStep),
  executor: Executor,
  instance: InstanceRules,
  /** The limit of each pool that has one on steps. */
  pools: z.record(z.string(), z.number()),
  config,
  tags,
  /** Lets another worker build the same plan. It may hold secrets, so it is never stored. */
  recipe: z.string(),
});
export type Plan = z.infer<typeof Plan>;

const BadConfig = z.object({
  config,
  errors: z.array(z.object({ path: texts, message: z.string(), missing: z.boolean() })),
});

export const Ending = z.object({ code: z.optional(z.number()), signal: z.optional(z.number()) });
export type Ending = z.infer<typeof Ending>;

export const calls = {
  // Any worker.
  useStartMethod: call<{ name: string }>()(z.null()),
  start: call<{ home: string; settings: string[]; forks: boolean; umask: number }>()(
    z.object({
      dagster: z.string(),
      instance: z.string(),
      /** A change to one of these files and folders leaves the process out of date. */
      installed: texts,
      settings: texts,
      /** The SQLite file in which the instance logs what is new. None for other storage. */
      log: z.optional(z.string()),
    }),
  ),
  adopt: call<{ env: Record<string, string> }>()(nothing),
  fork: call<None>()(
    z.object({ pid: z.number(), pipes: z.tuple([z.number(), z.number(), z.number()]) }),
  ),
  release: call<{ pipes: number[] }>()(nothing),
  reap: call<{ pid: number }>()(z.nullable(Ending)),
  previewFile: call<{ path: string; rows: number }>()(preview),

  // A worker that has imported the user's code, with `load`.
  describe: call<None>()(Graph),
  select: call<{ selection: Selection; partition?: PartitionChoice }>()(Target),
  partitionKeys: call<{ selection: Selection }>()(texts),
  opNames: call<{ selection: Selection }>()(texts),
  /** The files, with `config` on top, as a run would record them. */
  readConfig: call<{ config?: JsonObject; files: string[] }>()(config),
  configSchema: call<{ target: Target }>()(
    z.object({ schema: z.custom<LaunchForm["schema"]>(), defaults: config }),
  ),
  previewValue: call<{ asset: AssetKey; partition?: string; rows: number }>()(preview),
  plan: call<{ target: Target; config?: JsonObject; files?: string[] }>()(
    z.union([Plan, BadConfig]),
  ),
  replan: call<{ recipe: string }>()(nothing),
  createRun: call<{
    id: RunId;
    tags: Record<string, string>;
    parent?: { run: RunId; steps?: StepKey[]; known: KnownState };
  }>()(nothing),
  /** Connects to the run's storage ahead of `execute`, and writes nothing. */
  openRun: call<{ run: RunId }>()(nothing),
  /** The worker's last call. `error` tells of a resource that could not be set up. */
  execute: call<{
    run: RunId;
    /** The first step, or with `alone` the only one. */
    step: StepKey;
    alone?: StepKey;
    known: KnownState;
    retries: boolean;
    /** Sends the step to dagster-celery's workers, and relays its events. */
    remote?: true;
    debug?: Debugging;
  }>()(z.object({ error: z.optional(PythonError) })),

  // The reaper.
  watch: call<{ pid: number; mark: string }>()(nothing),
  survey: call<{ pid: number }>()(nothing),
  end: call<{ pid: number }>()(nothing),
  forget: call<{ pid: number }>()(nothing),

  ...instanceCalls,
  ...sharingCalls,
  ...partitionCalls,
  ...automationCalls,
  ...remoteCalls,
};

export type CallName = keyof typeof calls;
export type Params<Name extends CallName> = NonNullable<(typeof calls)[Name]["params"]>;
export type Answer<Name extends CallName> = z.infer<(typeof calls)[Name]["answer"]>;

export const Refusal = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("dagster-missing") }),
  z.object({ kind: z.literal("dagster-unsupported"), version: z.string() }),
  z.object({ kind: z.literal("dagster-changed"), version: z.string(), cause: z.string() }),
  z.object({ kind: z.literal("dagster-broken"), error: PythonError }),
  z.object({ kind: z.literal("worker-failed"), error: PythonError }),
  z.object({ kind: z.literal("instance-failed"), cause: z.string() }),
  z.object({
    kind: z.literal("refused"),
    message: z.string(),
    given: z.optional(texts),
    choices: z.optional(texts),
  }),
]);
export type Refusal = z.infer<typeof Refusal>;

export const Message = z.union([
  z.object({ event: WorkerEvent }),
  z.object({ refusal: Refusal }),
  z.object({ error: PythonError }),
  z.strictObject({ result: z.unknown() }),
]);
export type Message = z.infer<typeof Message>;
