/** Why an asset's automation condition asks for a run, or does not. */
import * as z from "zod/mini";
import type { AssetKey } from "./asset-key.ts";
import type { TriggerState } from "./trigger.ts";

export interface ConditionPart {
  /** `any` and `all` have a part for each dependency or check, whose operator is `other`. */
  operator: "and" | "or" | "not" | "since" | "newly-true" | "any" | "all" | "other" | "fact";
  /** Dagster's name for it. For `other`, it is that of the asset or check. */
  name: string;
  label?: string;
  /** For any partition. Absent if the parts before it left nothing to ask. */
  holds?: boolean;
  /** `latest` are the last few for which it holds. */
  partitions?: { asked: number; holding: number; latest: string[] };
  cron?: { previous: number; next: number; timezone: string };
  parts: ConditionPart[];
}

export const ConditionPart: z.ZodMiniType<ConditionPart> = z.object({
  operator: z.enum(["and", "or", "not", "since", "newly-true", "any", "all", "other", "fact"]),
  name: z.string(),
  label: z.optional(z.string()),
  holds: z.optional(z.boolean()),
  partitions: z.optional(
    z.object({ asked: z.number(), holding: z.number(), latest: z.array(z.string()) }),
  ),
  cron: z.optional(z.object({ previous: z.number(), next: z.number(), timezone: z.string() })),
  parts: z.array(z.lazy(() => ConditionPart)),
});

/** It is what a tick at that time would find. */
export interface Explanation {
  asset: AssetKey;
  partition?: string;
  at: number;
  sensor: { name: string; state: TriggerState };
  /** Such as "summary waits for customers, not updated since 02:00 UTC." */
  sentence: string;
  /** About each other code location that does not load, and so may be misjudged. */
  notices?: string[];
  tree: ConditionPart;
}
