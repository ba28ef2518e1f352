/** States as an icon and words. Pages and trees take them from here, so they all agree. */
import { latestBuild, type AssetStatus, type Attempt, type Outdated } from "./asset-status.ts";
import { isBad, worstOf, type Verdict } from "./check-verdicts.ts";
import { counted } from "./counted.ts";
import type { Asset } from "./graph.ts";
import { countStates } from "./partitions.ts";
import { describeRemoteWait } from "./remote.ts";
import { describeOutcome, type RunSummary } from "./run.ts";
import type { StepState } from "./step.ts";

export type Tone = "none" | "good" | "busy" | "warning" | "bad" | "stale";

/** Colour never stands alone: there is always an icon, and words. */
export interface Look {
  tone: Tone;
  /** A codicon's name. `loading` is meant to spin. */
  icon: string;
  words: string;
}

/** From the most pressing state to the least. */
export const stepLooks: Record<StepState, Look> = {
  failed: { tone: "bad", icon: "error", words: "failed" },
  running: { tone: "busy", icon: "loading", words: "running" },
  queued: { tone: "none", icon: "watch", words: "queued" },
  waiting: { tone: "none", icon: "circle-large", words: "waiting" },
  canceled: { tone: "none", icon: "stop-circle", words: "canceled" },
  abandoned: { tone: "none", icon: "circle-slash", words: "not run" },
  succeeded: { tone: "good", icon: "pass-filled", words: "succeeded" },
  skipped: { tone: "none", icon: "debug-step-over", words: "skipped" },
};

export const neverRun: Look = { ...stepLooks.waiting, words: "never run" };

export function warningLook(words: string): Look {
  return { tone: "warning", icon: "warning", words };
}

export const verdictLooks: Record<Verdict, Omit<Look, "words">> = {
  errored: { tone: "bad", icon: "error" },
  failed: { tone: "warning", icon: "warning" },
  old: { tone: "stale", icon: "history" },
  passed: { tone: "good", icon: "pass-filled" },
};

export function runLook(summary: RunSummary): Look {
  const words = describeOutcome(summary);
  if (summary.state === "succeeded" && summary.failedChecks > 0) return warningLook(words);
  return { ...stepLooks[summary.state === "canceling" ? "running" : summary.state], words };
}

export function assetLook(
  { execution }: Pick<Asset, "execution">,
  status: AssetStatus | undefined,
): Look {
  const { attempt, outdated, partitions } = status ?? {};
  const underWay = attempt && attemptLook(attempt);
  if (underWay) return underWay;

  const built = execution === "materializable";
  const latest = built ? latestBuild(status) : status?.latest;
  // An external asset's news may be another location's materialization.
  const verb = { materializable: "materialized", observable: "observed", external: "updated" }[
    execution
  ];
  const failures = status && describeFailures(status);
  if (failures) return warningLook(latest ? `${verb}, ${failures}` : failures);
  if (!latest) return built ? neverRun : { tone: "none", icon: "link-external", words: execution };
  if (outdated)
    return { tone: "stale", icon: "history", words: `outdated, ${whyOutdated(outdated)}` };
  const partly = partitions && partitions.materialized < partitions.total;
  return { tone: "good", icon: partly ? "pie-chart" : "pass-filled", words: verb };
}

/** Undefined if the attempt left nothing to say beyond what history says. */
function attemptLook(attempt: Attempt): Look | undefined {
  switch (attempt.state) {
    case "queued":
      return { ...stepLooks.queued, tone: "busy" };
    case "running":
      if (attempt.wait?.on !== "queue") return stepLooks.running;
      return { ...stepLooks.queued, tone: "busy", words: describeRemoteWait(attempt.wait) };
    case "failed":
      return stepLooks.failed;
    case "blocked":
      return { ...stepLooks.abandoned, words: `blocked by ${attempt.by}` };
    case "succeeded":
    case "skipped":
    case "canceled":
      return undefined;
  }
}

/** What is still wrong after an attempt that went well, such as another day of a backfill. */
function describeFailures({ checks, partitions }: AssetStatus): string | undefined {
  const worst = worstOf(checks);
  if (isBad(worst?.verdict)) return worst?.words;
  const { failed = 0 } = countStates(partitions?.stretches ?? []);
  return failed > 0 ? `${counted(failed, "partition")} failed` : undefined;
}

function whyOutdated(outdated: Outdated): string {
  return outdated.reason === "code-edited" ? "code edited" : `${outdated.upstream} is newer`;
}
