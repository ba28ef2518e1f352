/** What the worker is asked about partitions. Keys and mappings are always Dagster's answers. */
import * as z from "zod/mini";
import { branded } from "../../../common/model/brand.ts";
import { CheckKey, Partitioning } from "../../../common/model/graph.ts";
import { Metadata } from "../../../common/model/metadata.ts";
import { PythonError } from "../../../common/model/python-error.ts";
import type { StepKey } from "../../../common/model/run-event.ts";
import { Selection, type RunId } from "../../../common/model/run.ts";
import { asset, call, nothing, run, text, texts } from "./call.ts";

/**
 * Stands for a Python object. Any worker can rebuild a portable one, and so work with it later,
 * without the user's code. Otherwise only the worker that gave it out understands it.
 */
const recipe = { recipe: z.string(), portable: z.boolean() };

/** How an asset's partitions read one parent's: key for key, all at once, or by a mapping. */
const Link = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["same", "all"]) }),
  z.object({ kind: z.literal("mapped"), id: z.string(), ...recipe, parentSet: z.string() }),
]);
export type Link = z.infer<typeof Link>;

const AssetLayout = z.object({
  key: asset,
  set: z.string(),
  /** The most partitions that one run of a backfill takes. Absent if there is no limit. */
  batch: z.optional(z.number()),
  checks: texts,
  links: z.array(z.object({ parent: asset, link: Link })),
});
export type AssetLayout = z.infer<typeof AssetLayout>;

/** What is partitioned, and how. It costs little, since it holds no keys. */
const Layout = z.object({
  /** Each distinct partitions definition, by an id that changes when the definition does. */
  sets: z.record(
    z.string(),
    z.object({
      ...Partitioning.shape,
      ...recipe,
      /** For each part of a key, the name of its dynamic partitions, if it has any. */
      dynamic: z.optional(z.array(z.nullable(z.string()))),
    }),
  ),
  assets: z.array(AssetLayout),
  /** Assets that one step builds, and that cannot be built apart. */
  bundles: z.array(z.array(asset)),
  /** `partitionSet` is for a job that may have several. */
  jobs: z.array(
    z.object({ name: z.string(), set: z.string(), partitionSet: z.optional(z.string()) }),
  ),
});
export type Layout = z.infer<typeof Layout>;

/** The recipes of a mapping and of the two sets that it joins. */
export interface MappingRecipes {
  mapping: string;
  child: string;
  parent: string;
}

/** A materialization, an observation or, with `check`, a check's result. */
const Report = z.object({
  type: z.enum(["materialized", "observed", "checked"]),
  run: branded<RunId>(),
  step: branded<StepKey>(),
  at: z.number(),
  asset,
  partition: z.optional(z.string()),
  metadata: Metadata,
  check: z.optional(
    z.object({
      name: z.string(),
      passed: z.boolean(),
      severity: z.enum(["error", "warning"]),
      description: z.optional(z.string()),
    }),
  ),
});
export type Report = z.infer<typeof Report>;

const News = z.object({
  cursor: z.string(),
  more: z.boolean(),
  reports: z.array(Report),
  endedRuns: z.array(branded<RunId>()),
  /** The ids of events that this Dagster cannot read, and that were passed over. */
  unreadable: z.optional(z.array(z.number())),
  /** The latest wipe of each asset that ever had one. */
  wipes: z.array(z.object({ asset, at: z.number() })),
});
export type News = z.infer<typeof News>;

const EndedRun = z.object({
  job: z.string(),
  partitionSet: z.optional(z.string()),
  /** False if the run was of some of the job's ops. */
  whole: z.boolean(),
  state: z.enum(["succeeded", "failed", "canceled"]),
  at: z.number(),
  partitions: texts,
  partitionedAssets: z.array(asset),
  /** Those that started. */
  steps: z.array(
    z.object({
      key: branded<StepKey>(),
      at: z.number(),
      /** The assets that it was to build and did not. */
      unbuilt: z.array(asset),
      unchecked: z.array(CheckKey),
      error: z.optional(PythonError),
    }),
  ),
  checks: z.array(Report),
});
export type EndedRun = z.infer<typeof EndedRun>;

/** These need the user's code. */
export const layoutCalls = {
  partitionLayout: call({}, Layout),
  /** Unlike `select`, this allows assets that cannot share a run. */
  selectAssets: call({ selection: Selection }, z.array(asset)),
  /** The keys of one set that stand for the same time or values as these of another, if any do. */
  matchingKeys: call({ source: text, target: text, keys: texts }, z.nullable(texts)),
  keysInRange: call({ selection: Selection, first: text, last: text }, texts),
};

const mapped = { mapping: text, child: text, parent: text, keys: texts };

/** These need the user's code only for a recipe that is not portable. */
export const keyCalls = {
  /**
   * Oldest first. Null if `stamp`, from the last result, shows that nothing has changed, and with
   * `added` only the keys since then. The result is "many" if there would be far more than `most`.
   */
  keysOfSet: call(
    { recipe: text, stamp: z.optional(text), most: z.optional(z.number()) },
    z.union([
      nothing,
      z.literal("many"),
      z.object({ stamp: text, keys: texts, added: z.optional(z.boolean()) }),
    ]),
  ),
  /** For each of the child's keys, the parent's keys that it reads. */
  upstreamKeys: call(mapped, z.array(texts)),
  /** The child's keys that read any of the parent's. */
  downstreamKeys: call(mapped, texts),
};

export const newsCalls = {
  /** One page of what was recorded in the instance after `cursor`, by any tool. */
  instanceNews: call({ cursor: z.optional(text) }, News),
  /** Null if the run has been deleted. */
  endedRun: call({ run }, z.nullable(EndedRun)),
};
