/** States as an icon and words. Pages and trees take them from here, so they all agree. */
import { assetState, type AssetState } from "./asset-state.ts";
import type { AssetStatus } from "./asset-status.ts";
import type { Verdict } from "./check-verdicts.ts";
import { freshnessIcons } from "./freshness.ts";
import type { Asset } from "./graph.ts";
import { describeOutcome, type RunSummary } from "./run.ts";
import type { StepState } from "./step.ts";

export type Tone = "none" | "good" | "busy" | "warning" | "bad" | "stale";

/** Colour never stands alone: there is always an icon, and words. */
export interface Appearance {
  tone: Tone;
  /** A codicon's name. `loading` is meant to spin. */
  icon: string;
  words: string;
}

/** From the most pressing state to the least. */
export const stepAppearances: Record<StepState, Appearance> = {
  failed: { tone: "bad", icon: "error", words: "failed" },
  running: { tone: "busy", icon: "loading", words: "running" },
  queued: { tone: "none", icon: "watch", words: "queued" },
  waiting: { tone: "none", icon: "circle-large", words: "waiting" },
  canceled: { tone: "none", icon: "stop-circle", words: "canceled" },
  abandoned: { tone: "none", icon: "circle-slash", words: "not run" },
  succeeded: { tone: "good", icon: "pass-filled", words: "succeeded" },
  skipped: { tone: "none", icon: "debug-step-over", words: "skipped" },
};

export const neverRun: Appearance = { ...stepAppearances.waiting, words: "never run" };

export function warningAppearance(words: string): Appearance {
  return { tone: "warning", icon: "warning", words };
}

export const verdictAppearances: Record<Verdict, Omit<Appearance, "words">> = {
  errored: { tone: "bad", icon: "error" },
  failed: { tone: "warning", icon: "warning" },
  old: { tone: "stale", icon: "history" },
  passed: { tone: "good", icon: "pass-filled" },
};

export function runAppearance(summary: RunSummary): Appearance {
  const words = describeOutcome(summary);
  if (summary.state === "succeeded" && summary.failedChecks > 0) return warningAppearance(words);
  return { ...stepAppearances[summary.state === "canceling" ? "running" : summary.state], words };
}

export function assetAppearance(
  asset: Pick<Asset, "execution">,
  status: AssetStatus | undefined,
): Appearance {
  const { state, words } = assetState(asset, status);
  const partitions = status?.partitions;
  if (state === "missing" && asset.execution !== "materializable")
    return { tone: "none", icon: "link-external", words };
  if (state === "materialized" && partitions && partitions.materialized < partitions.total)
    return { tone: "good", icon: "pie-chart", words };
  return { ...assetAppearances[state], words };
}

const assetAppearances: Record<AssetState["state"], Omit<Appearance, "words">> = {
  missing: stepAppearances.waiting,
  queued: { ...stepAppearances.queued, tone: "busy" },
  running: stepAppearances.running,
  failed: stepAppearances.failed,
  blocked: stepAppearances.abandoned,
  "check-failed": verdictAppearances.failed,
  "partition-failed": verdictAppearances.failed,
  overdue: { tone: "warning", icon: freshnessIcons.overdue },
  "due-soon": { tone: "stale", icon: freshnessIcons["due-soon"] },
  outdated: verdictAppearances.old,
  materialized: stepAppearances.succeeded,
};
