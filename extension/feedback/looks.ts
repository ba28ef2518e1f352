/** Each state has an icon of its own and words, so that colour is never the only sign. */
import type { AssetStatus } from "../../common/model/asset-status.ts";
import { counted } from "../../common/model/counted.ts";
import type { RunSummary } from "../../common/model/run.ts";

export interface Look {
  icon: string;
  color?: string;
}

const looks = {
  never: { icon: "circle-large-outline" },
  queued: { icon: "history", color: "testing.iconQueued" },
  running: { icon: "sync~spin" },
  succeeded: { icon: "pass", color: "testing.iconPassed" },
  warning: { icon: "warning", color: "list.warningForeground" },
  outdated: { icon: "edit", color: "list.warningForeground" },
  failed: { icon: "error", color: "testing.iconFailed" },
  stopped: { icon: "circle-slash", color: "testing.iconSkipped" },
} satisfies Record<string, Look>;

export function runLook({ state, failedChecks }: RunSummary): Look {
  switch (state) {
    case "running":
    case "canceling":
      return looks.running;
    case "succeeded":
      return failedChecks > 0 ? looks.warning : looks.succeeded;
    case "failed":
      return looks.failed;
    case "canceled":
      return looks.stopped;
  }
}

export function assetLook(status: AssetStatus | undefined): Look & { words: string } {
  const { attempt, latest, checks = [], outdated } = status ?? {};
  switch (attempt?.state) {
    case "queued":
    case "running":
    case "failed":
      return { ...looks[attempt.state], words: attempt.state };
    case "blocked":
      return { ...looks.stopped, words: `blocked by ${attempt.by}` };
    default:
  }
  const failed = checks.filter(({ passed }) => !passed).length;
  if (failed > 0) return { ...looks.warning, words: `${counted(failed, "check")} failed` };
  if (!latest) return { ...looks.never, words: attempt?.state ?? "never run" };
  if (!outdated) return { ...looks.succeeded, words: "materialized" };
  const words = outdated.reason === "code-edited" ? "code edited" : `${outdated.upstream} is newer`;
  return { ...looks.outdated, words };
}
