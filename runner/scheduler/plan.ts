/** Dagster's execution plan, as far as scheduling needs it. It arrives from Python. */
import * as z from "zod/mini";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { branded } from "../../common/model/brand.ts";
import { CheckKey } from "../../common/model/graph.ts";
import type { StepKey } from "../../common/model/run-event.ts";

const step = branded<StepKey>();

/** `check` marks the result of a blocking check, which orders steps but never skips one. */
const Source = z.object({ step, output: z.string(), check: z.boolean() });
export type Source = z.infer<typeof Source> & { mappingKey?: string };

const PlanInput = z.discriminatedUnion("kind", [
  z.object({ kind: z.enum(["plain", "fan-in"]), sources: z.array(Source) }),
  z.object({
    kind: z.enum(["map", "collect"]),
    /** Either the dynamic output itself, or an output of a step that is mapped over it. */
    source: Source,
    fanOut: z.object({ step, output: z.string() }),
  }),
]);
export type PlanInput = z.infer<typeof PlanInput>;

export const RetryPolicy = z.object({
  max: z.number(),
  delay: z.number(),
  backoff: z.optional(z.enum(["LINEAR", "EXPONENTIAL"])),
  jitter: z.optional(z.enum(["FULL", "PLUS_MINUS"])),
});
export type RetryPolicy = z.infer<typeof RetryPolicy>;

export const PlanStep = z.object({
  /** Ends in `[?]` for the template of a mapped step. */
  key: step,
  inputs: z.array(PlanInput),
  /** Steps that must end first, though nothing is read from them. */
  after: z.array(step),
  outputs: z.array(
    z.object({
      name: z.string(),
      required: z.boolean(),
      dynamic: z.boolean(),
      asset: z.optional(branded<AssetKey>()),
    }),
  ),
  tags: z.record(z.string(), z.string()),
  pool: z.optional(z.string()),
  retry: z.optional(RetryPolicy),
  assets: z.array(branded<AssetKey>()),
  checks: z.array(CheckKey),
  /** The assets whose values it is given. Only their equal digests keep its own assets fresh. */
  loads: z.optional(z.array(branded<AssetKey>())),
  /** The resources whose config concerns its assets. Absent if all do, or the run has no config. */
  resources: z.optional(z.array(z.string())),
  /** The runner sets this, on a step that is to run only if its inputs change. */
  isConditional: z.optional(z.boolean()),
});
export type PlanStep = z.infer<typeof PlanStep>;

export const TagLimit = z.object({
  key: z.string(),
  value: z.optional(z.union([z.string(), z.object({ applyLimitPerUniqueValue: z.boolean() })])),
  limit: z.number(),
});
export type TagLimit = z.infer<typeof TagLimit>;

export const Executor = z.object({
  name: z.string(),
  inMemory: z.boolean(),
  /** Steps go to dagster-celery's workers. */
  remote: z.optional(z.boolean()),
  maxConcurrent: z.number(),
  tagLimits: z.array(TagLimit),
  retries: z.boolean(),
  /** What it leaves as the start method of `multiprocessing` in a step, if anything. */
  startMethod: z.nullable(z.string()),
  /** A step starts once its inputs exist, even if their producers then fail. */
  eager: z.boolean(),
});
export type Executor = z.infer<typeof Executor>;

const placeholder = "[?]";

export function isTemplate(key: StepKey): boolean {
  return key.endsWith(placeholder);
}

export function mappedKey(template: StepKey, mappingKey: string): StepKey {
  return `${template.slice(0, -placeholder.length)}[${mappingKey}]` as StepKey;
}

/** The dynamic outputs that a step maps over or collects. */
export function fanOutsOf({ inputs }: PlanStep): { step: StepKey; output: string }[] {
  return inputs.flatMap((input) => ("fanOut" in input ? [input.fanOut] : []));
}

/** A mapped step whose dynamic output is used. Dagster reports success, and skips what follows. */
export function nestedFanOut(steps: PlanStep[]): StepKey | undefined {
  const dynamic = new Set(
    steps
      .filter(({ key }) => isTemplate(key))
      .flatMap(({ key, outputs }) =>
        outputs.filter((o) => o.dynamic).map((o) => `${key}${o.name}`),
      ),
  );
  return steps
    .flatMap(({ inputs }) => inputs.flatMap((input) => ("source" in input ? [input.source] : [])))
    .find(({ step, output }) => dynamic.has(`${step}${output}`))?.step;
}
