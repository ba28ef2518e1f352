/** How an asset stands with its freshness policy. Dagster gives the deadlines, and the clock the rest. */
import * as z from "zod/mini";

export const FreshnessPolicy = z.object({
  /** For people: "due every 1 d, with a warning after 12 h". */
  summary: z.string(),
  /** Lets a worker rebuild the policy without the user's code. */
  recipe: z.string(),
});
export type FreshnessPolicy = z.infer<typeof FreshnessPolicy>;

/** When the policy begins to warn and to fail, unless the asset is materialized again. */
export const Deadlines = z.object({
  warnAt: z.optional(z.number()),
  failAt: z.optional(z.number()),
});
export type Deadlines = z.infer<typeof Deadlines>;

/** Dagster's PASS, WARN, FAIL and UNKNOWN. Without a materialization it is unknown. */
export type FreshnessState = "fresh" | "due-soon" | "overdue" | "unknown";

export interface Freshness extends Deadlines {
  state: FreshnessState;
  policy: string;
}

export const freshnessIcons = { fresh: "pulse", "due-soon": "watch", overdue: "bell-dot" };

export function freshnessAt(freshness: Omit<Freshness, "state">, now: number): Freshness {
  const { warnAt = Infinity, failAt } = freshness;
  if (failAt === undefined) return { ...freshness, state: "unknown" };
  return { ...freshness, state: now >= failAt ? "overdue" : now >= warnAt ? "due-soon" : "fresh" };
}

/** When the state gives way to the next. Infinite if time alone will not change it. */
export function endOfState({ state, warnAt, failAt = Infinity }: Freshness): number {
  if (state === "fresh") return warnAt ?? failAt;
  return state === "due-soon" ? failAt : Infinity;
}

/** Undefined if there is nothing to say. */
export function freshnessWords(freshness: Freshness | undefined): string | undefined {
  return freshness?.state === "unknown" ? undefined : freshness?.state.replace("-", " ");
}

/** "fresh, due 2025-06-02 14:30", in local time. */
export function describeFreshness(freshness: Freshness | undefined): string | undefined {
  if (freshness?.failAt === undefined) return undefined;
  const due = new Date(freshness.failAt).toLocaleString("sv", {
    dateStyle: "short",
    timeStyle: "short",
  });
  if (freshness.state === "overdue") return `overdue since ${due}`;
  return freshness.state === "fresh" ? `fresh, due ${due}` : `due soon, at ${due}`;
}
