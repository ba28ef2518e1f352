/** Dagster's limits by tag, for steps and runs alike, and its other limits on runs. */
import * as z from "zod/mini";
import { TagLimit } from "./plan.ts";

type Tags = Record<string, string>;

export const RunLimits = z.object({
  most: z.optional(z.number()),
  tags: z.array(TagLimit),
  /** For pools with the granularity of a run. */
  pools: z.record(z.string(), z.number()),
});
export type RunLimits = z.infer<typeof RunLimits>;

export interface Contender {
  id: string;
  tags: Tags;
  pools: string[];
}

/** Those of the others that count against the limit. Undefined if it does not apply to `own`. */
export function rivalsUnder<Other extends { tags: Tags }>(
  { key, value }: TagLimit,
  own: Tags,
  others: Other[],
): Other[] | undefined {
  if (own[key] === undefined || (typeof value === "string" && value !== own[key])) return undefined;
  const byValue = typeof value === "string" || value?.applyLimitPerUniqueValue;
  return others.filter(({ tags }) => (byValue ? tags[key] === own[key] : key in tags));
}

/** The limit that keeps the run from starting, and the runs that fill it. */
export function limitReached(
  { most, tags, pools }: RunLimits,
  run: Contender,
  running: Contender[],
): { limit: string; runs: string[] } | undefined {
  const limits = [
    { name: "max_concurrent_runs", most, rivals: running },
    ...tags.map((each) => ({
      name: `the limit on the tag ${each.key}`,
      most: each.limit,
      rivals: rivalsUnder(each, run.tags, running),
    })),
    ...run.pools.map((pool) => ({
      name: `the limit of the pool ${pool}`,
      most: pools[pool],
      rivals: running.filter((other) => other.pools.includes(pool)),
    })),
  ];
  const full = limits.find(({ most = Infinity, rivals }) => rivals && rivals.length >= most);
  return full?.rivals && { limit: full.name, runs: full.rivals.map(({ id }) => id) };
}

export function isLimited(limits: RunLimits, run: Contender): boolean {
  const applies = (limit: TagLimit): boolean => rivalsUnder(limit, run.tags, []) !== undefined;
  return (
    limits.most !== undefined ||
    limits.tags.some(applies) ||
    run.pools.some((pool) => pool in limits.pools)
  );
}

export function priorityOf(tags: Tags): number {
  return Number.parseInt(tags["dagster/priority"] ?? "") || 0;
}
