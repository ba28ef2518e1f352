/** Where a run's step processes came from, and why. */
import { formatDuration } from "./duration.ts";
import type { Place } from "./python-error.ts";

/** What was imported ahead of a step, from the most to the least. Only stored runs have `none`. */
export type ForkPoint = "code" | "libraries" | "dagster" | "none";

export interface Fork {
  point: ForkPoint;
  reason: string;
  /** The line that keeps the steps from sharing one import. */
  place?: Place;
  /** The mean time that a step spent on an import of its own, once one has had to. */
  importSeconds?: number;
}

export function describeFork({ reason, importSeconds }: Fork): string {
  if (importSeconds === undefined) return reason;
  return `${reason} That costs each step ${formatDuration(importSeconds * 1000)}.`;
}
