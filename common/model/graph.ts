/**
 * The definitions of one code location. The language server reads this from source, and the
 * runner loads it through Dagster, so it is a schema: the runner's copy arrives from Python.
 */
import * as z from "zod/mini";
import type { AssetKey } from "./asset-key.ts";
import { branded } from "./brand.ts";
import { counted } from "./counted.ts";
import { FreshnessPolicy } from "./freshness.ts";
import { Span } from "./span.ts";

const key = branded<AssetKey>();
const names = z.array(z.string());

export const NameInFile = z.object({ file: z.string(), name: z.string() });
export type NameInFile = z.infer<typeof NameInFile>;

/** The user's code that made a loaded definition: its function, and the variable that holds it. */
export const Origin = z.object({
  function: z.optional(NameInFile),
  variable: z.optional(NameInFile),
});
export type Origin = z.infer<typeof Origin>;

const definition = {
  description: z.optional(z.string()),
  /** Covers the definition's name, and is absent where a library made the definition. */
  span: z.optional(Span),
  origin: z.optional(Origin),
};

/** The Celery queue that `@remote` sends the work to. */
const queue = z.optional(z.string());

export const Partitioning = z.object({
  kind: z.enum([
    "hourly",
    "daily",
    "weekly",
    "monthly",
    "time",
    "static",
    "dynamic",
    "multi",
    "unknown",
  ]),
  /** For people: "daily from 2026-11-01 (UTC)". */
  summary: z.string(),
});
export type Partitioning = z.infer<typeof Partitioning>;

export const Asset = z.object({
  ...definition,
  key,
  deps: z.array(key),
  /** Those of `deps` that are bare names, and may turn out to mean an asset that was not read. */
  unsureDeps: z.optional(z.array(key)),
  /** Set if it may have dependencies that were not read. */
  hasUnreadDeps: z.optional(z.boolean()),
  group: z.string(),
  /** An external asset is only named here: something else produces it. */
  execution: z.enum(["materializable", "observable", "external"]),
  kinds: names,
  owners: names,
  tags: z.record(z.string(), z.string()),
  resources: names,
  partitions: z.optional(Partitioning),
  /** Only a load can tell this. */
  freshness: z.optional(FreshnessPolicy),
  /** The automation condition, in words. */
  automation: z.optional(z.string()),
  queue,
  /** The `type` of the component that makes it, if `span` is not that already. */
  component: z.optional(Span),
  /** Dagster 0.11 and 0.12 have no asset definitions, so an asset is known by the solid that writes it. */
  inferred: z.optional(z.object({ job: z.string(), op: z.string() })),
});
export type Asset = z.infer<typeof Asset>;

export const CheckKey = z.object({ asset: key, name: z.string() });
export type CheckKey = z.infer<typeof CheckKey>;

export const Check = z.object({ ...definition, ...CheckKey.shape, blocking: z.boolean() });
export type Check = z.infer<typeof Check>;

/** Nested graphs are flattened: an op inside one is named `graph.op`. */
export const Op = z.object({ ...definition, name: z.string(), queue });
export type Op = z.infer<typeof Op>;

export const OpEdge = z.object({
  from: z.string(),
  to: z.string(),
  /** `map` leaves a dynamic output, and `collect` gathers one. */
  flow: z.enum(["plain", "map", "collect"]),
});
export type OpEdge = z.infer<typeof OpEdge>;

const job = { ...definition, name: z.string(), partitions: z.optional(Partitioning) };

/** What a pipeline of Dagster 0.11 or 0.12 can be launched with. */
export const Pipeline = z.object({ modes: names, presets: names, partitionSets: names });
export type Pipeline = z.infer<typeof Pipeline>;

export const Job = z.discriminatedUnion("kind", [
  z.object({
    ...job,
    kind: z.literal("assets"),
    assets: z.array(key),
    /** Set if its selection reaches something that was not read, so that `assets` may not be the truth. */
    unsure: z.optional(z.boolean()),
  }),
  z.object({
    ...job,
    kind: z.literal("ops"),
    ops: z.array(Op),
    edges: z.array(OpEdge),
    pipeline: z.optional(Pipeline),
  }),
]);
export type Job = z.infer<typeof Job>;

/** "3 assets", or for a job whose selection is not all read, "3 assets so far". */
export function describeJobSize({
  assets,
  unsure,
}: {
  assets: AssetKey[];
  unsure?: boolean;
}): string {
  if (!unsure) return counted(assets.length, "asset");
  return assets.length > 0 ? `${counted(assets.length, "asset")} so far` : "assets not read yet";
}

export const Schedule = z.object({
  ...definition,
  name: z.string(),
  /** Empty when it could not be read. */
  cron: names,
  timezone: z.optional(z.string()),
  job: z.optional(z.string()),
});
export type Schedule = z.infer<typeof Schedule>;

/** An asset, or one of its checks, whose automation condition a sensor evaluates. */
export const Covered = z.object({ asset: key, check: z.optional(z.string()) });
export type Covered = z.infer<typeof Covered>;

export const Sensor = z.object({
  ...definition,
  name: z.string(),
  jobs: names,
  /** It evaluates automation conditions, and has no function of the user's. */
  forConditions: z.optional(z.boolean()),
  /** Absent if its target could not be read. */
  covers: z.optional(z.array(Covered)),
});
export type Sensor = z.infer<typeof Sensor>;

export const Resource = z.object({ ...definition, key: z.string(), type: z.optional(z.string()) });
export type Resource = z.infer<typeof Resource>;

/** Definitions that cannot be read from source, shown as one opaque node. */
export const Opaque = z.object({ label: z.string(), reason: z.string(), span: Span });
export type Opaque = z.infer<typeof Opaque>;

/** A component class of an installed library, with the JSON Schema of its attributes. */
export const LibraryComponent = z.object({
  type: z.string(),
  schema: z.record(z.string(), z.unknown()),
});
export type LibraryComponent = z.infer<typeof LibraryComponent>;

export const Graph = z.object({
  assets: z.array(Asset),
  checks: z.array(Check),
  jobs: z.array(Job),
  schedules: z.array(Schedule),
  sensors: z.array(Sensor),
  resources: z.array(Resource),
  unknown: z.array(Opaque),
  /** Only a load can tell these. */
  components: z.optional(z.array(LibraryComponent)),
});
export type Graph = z.infer<typeof Graph>;

/** What Dagster found when it last loaded a code location, and when that was. */
export interface Snapshot {
  graph: Graph;
  at: number;
}
