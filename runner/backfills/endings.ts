/** What a run's end means for its backfill: now, and when the backfill is resumed. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import { errorHeadline } from "../../common/model/python-error.ts";
import type { RunDetails } from "../../common/model/run.ts";
import { stepName, type Step } from "../../common/model/step.ts";
import type { ReexecuteFrom } from "../../common/protocol/runner.ts";
import type { Progress } from "../store/backfill-table.ts";
import { runnerEnded } from "../store/recovery.ts";

/** `spoiled` are the assets that the run did not deliver. */
export type Ending = Progress & { spoiled: AssetKey[] };

export function endingOf({ summary, steps, error }: RunDetails, assets: AssetKey[]): Ending {
  const run = summary.id;
  if (summary.state === "succeeded") return { state: "succeeded", run, spoiled: [] };
  const undone = steps.filter((step) => !isDone(step));
  const failed = steps.find(({ state }) => state === "failed");
  return {
    state: summary.state === "canceled" ? "canceled" : "failed",
    run,
    cause: failed?.error
      ? `${stepName(failed)}: ${errorHeadline(failed.error)}`
      : error && errorHeadline(error),
    spoiled:
      undone.length > 0 ? undone.flatMap((step) => [...step.assets, ...checkedBy(step)]) : assets,
  };
}

/** Where to take an earlier run up again. Undefined if it left nothing to do. */
export function resumePoint({
  summary,
  steps,
  error,
  resumable,
}: RunDetails): ReexecuteFrom | undefined {
  if (summary.state === "succeeded") return undefined;
  if (steps.every(isDone)) {
    // A runner may be killed after a run's last step, and before it records the run's end.
    return steps.length > 0 && error?.message === runnerEnded ? undefined : { kind: "start" };
  }
  // Checking the same data again would fail again, so what a blocking check refused is rebuilt.
  const failed = summary.failedChecks > 0 ? steps.filter(({ state }) => state === "failed") : [];
  const refused = new Set(failed.flatMap(checkedBy));
  const [redo, another] = steps.filter(
    (step) => isDone(step) && step.assets.some((asset) => refused.has(asset)),
  );
  if (!resumable || another) return { kind: "start" };
  return redo ? { kind: "step", step: redo.key } : { kind: "failure" };
}

function isDone({ state }: Step): boolean {
  return state === "succeeded" || state === "skipped";
}

function checkedBy({ checks }: Step): AssetKey[] {
  return checks.map(({ asset }) => asset);
}
