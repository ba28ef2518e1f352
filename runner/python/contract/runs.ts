/** The calls that question a code location's definitions, and that plan and execute its runs. */
import * as z from "zod/mini";
import { CheckKey, Graph } from "../../../common/model/graph.ts";
import { JsonObject } from "../../../common/model/json.ts";
import { PythonError } from "../../../common/model/python-error.ts";
import type { Part } from "../../../common/model/rerun.ts";
import type { StepKey } from "../../../common/model/run-event.ts";
import { PartitionChoice, Selection, type RunId } from "../../../common/model/run.ts";
import type { LaunchForm } from "../../../common/protocol/runner.ts";
import { Debugging } from "../../../common/protocol/runtime.ts";
import { Executor, PlanStep } from "../../scheduler/plan.ts";
import type { KnownState } from "../../scheduler/step-scheduler.ts";
import { asset, call, nothing, objectOf, run, step, text, textMap, texts } from "./call.ts";
import { InstanceRules } from "./instance.ts";

const assets = z.array(asset);
const config = JsonObject;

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
  tags: textMap,
});
export type Target = z.infer<typeof Target>;

const Plan = z.object({
  steps: z.array(PlanStep),
  executor: Executor,
  instance: InstanceRules,
  /** The limit of each pool that has one on steps. */
  pools: z.record(z.string(), z.number()),
  config,
  /** The job's own, which lies under `config`. It may hold secrets, so it is never stored. */
  jobConfig: z.optional(config),
  tags: textMap,
  /** Lets another worker build the same plan. It may hold secrets, so it is never stored. */
  recipe: z.string(),
});
export type Plan = z.infer<typeof Plan>;

const BadConfig = z.object({
  config,
  errors: z.array(z.object({ path: texts, message: z.string(), missing: z.boolean() })),
});

/** The selected assets and checks of one definition. */
const Maker = z.object({
  assets: z.array(z.object({ key: asset, loads: assets, isInMemory: z.optional(z.boolean()) })),
  checks: z.array(CheckKey),
  /** The assets that a check reads besides its own. */
  checkInputs: z.array(z.extend(CheckKey, { input: asset })),
  isDivisible: z.boolean(),
});
export type Maker = z.infer<typeof Maker>;

const selection = Selection;

export const definitionCalls = {
  describe: call({}, Graph),
  select: call({ selection, partition: z.optional(PartitionChoice) }, Target),
  /** `samples` has an asset for each way in which they are partitioned. */
  makers: call({ selection }, z.object({ makers: z.array(Maker), samples: assets })),
  partitionKeys: call({ selection }, texts),
  opNames: call({ selection }, texts),
  /** The files, with `config` on top, as a run would record them. */
  readConfig: call({ config: z.optional(config), files: texts }, config),
  configSchema: call(
    { target: Target },
    z.object({ schema: objectOf<LaunchForm["schema"]>(), defaults: config }),
  ),
  plan: call(
    { target: Target, config: z.optional(config), files: z.optional(texts) },
    z.union([Plan, BadConfig]),
  ),
};

/** For a worker that holds a plan, or that builds one with `replan`. */
export const executionCalls = {
  replan: call({ recipe: text }, nothing),
  createRun: call(
    {
      id: run,
      tags: textMap,
      parent: z.optional(objectOf<{ run: RunId; steps?: StepKey[]; known: KnownState }>()),
      /** The steps whose assets are announced as they start, if they do. */
      conditional: z.optional(z.array(step)),
    },
    nothing,
  ),
  useStartMethod: call({ name: text }, nothing),
  /** Makes its own copy of the memory that the first step wrote to. */
  copyHotPages: call({}, nothing),
  /** Connects to the run's storage ahead of `execute`, and writes nothing. */
  openRun: call({ run }, nothing),
  /** From then on, the events that this worker records reach the job's loggers. */
  openLog: call({ run }, nothing),
  /** The worker's last call. `error` tells of a resource that could not be set up. */
  execute: call(
    {
      run,
      /** The first step, or with `alone` the only one. */
      step,
      alone: z.optional(step),
      known: objectOf<KnownState>(),
      retries: z.boolean(),
      /** Sends the step to dagster-celery's workers, and relays its events. */
      remote: z.optional(z.literal(true)),
      debug: z.optional(Debugging),
      /** For a run of what is outdated. With `only`, the step does just that part of its work. */
      outdated: z.optional(objectOf<{ conditional: StepKey[]; only?: Part }>()),
    },
    z.object({ error: z.optional(PythonError) }),
  ),
};
