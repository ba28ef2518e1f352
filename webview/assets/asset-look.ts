/** An asset's state as an icon and words. Every surface words it here, so they all agree. */
import { counted } from "../../common/model/counted.ts";
import type { AssetStatus, Attempt, Outdated } from "../../common/model/asset-status.ts";
import type { Asset } from "../../common/model/graph.ts";
import { errorHeadline } from "../../common/model/python-error.ts";
import { describeRemoteWait } from "../../common/model/remote.ts";
import type { Wait } from "../../common/model/run-event.ts";
import { fileName, formatNumber } from "../parts/format.ts";
import type { Look } from "../parts/icon.tsx";

export interface AssetLook extends Look {
  /** The particulars, such as the exception or the failed check. */
  detail?: string;
}

export function assetLook(asset: Asset, status: AssetStatus | undefined): AssetLook {
  const attempt = status?.attempt && attemptLook(status.attempt);
  if (attempt) return attempt;

  const built = asset.execution === "materializable";
  const verb = built ? "materialized" : "observed";
  const failed = status?.checks.filter((check) => !check.passed) ?? [];
  if (failed.length > 0) {
    const detail = failed.map((check) => [check.name, ...numbersOf(check)].join(" · ")).join(", ");
    const checks = `${counted(failed.length, "check")} failed`;
    const words = status?.latest ? `${verb}, ${checks}` : checks;
    return { tone: "warning", icon: "warning", words, detail };
  }
  if (!status?.latest) {
    return built
      ? { tone: "none", icon: "circle-large", words: "never run" }
      : { tone: "none", icon: "link-external", words: asset.execution };
  }
  if (status.outdated) {
    return { tone: "stale", icon: "history", words: `outdated, ${whyOutdated(status.outdated)}` };
  }
  const partly = status.partitions && status.partitions.materialized < status.partitions.total;
  return { tone: "good", icon: partly ? "pie-chart" : "pass-filled", words: verb };
}

/** Undefined if the attempt left nothing to say beyond what history says. */
function attemptLook(attempt: Attempt): AssetLook | undefined {
  switch (attempt.state) {
    case "queued":
      return { tone: "busy", icon: "watch", words: "queued" };
    case "running": {
      const detail = attempt.wait && describeWait(attempt.wait);
      if (attempt.wait?.on === "queue" && detail)
        return { tone: "busy", icon: "watch", words: detail };
      return { tone: "busy", icon: "loading", words: "running", detail };
    }
    case "failed":
      return { tone: "bad", icon: "error", words: "failed", detail: errorHeadline(attempt.error) };
    case "blocked":
      return { tone: "none", icon: "circle-slash", words: `blocked by ${attempt.by}` };
    case "succeeded":
    case "skipped":
    case "canceled":
      return undefined;
  }
}

/** The accessible name of an asset, wherever it is drawn. */
export function assetName(asset: Asset, status: AssetStatus | undefined): string {
  const name = `${asset.key}: ${assetLook(asset, status).words}`;
  if (!status?.partitions) return name;
  const { materialized, total } = status.partitions;
  return `${name}, ${formatNumber(materialized)} of ${counted(total, "partition")}`;
}

export function whyOutdated(outdated: Outdated): string {
  return outdated.reason === "code-edited" ? "code edited" : `${outdated.upstream} is newer`;
}

export function describeWait(wait: Wait): string {
  switch (wait.on) {
    case "lock":
      return `waiting for the lock on ${fileName(wait.path)}`;
    case "pool":
      return `waiting for pool ${wait.pool}`;
    case "debugger":
      return "waiting for the debugger";
    default:
      return describeRemoteWait(wait);
  }
}

/** The first numbers of a result, which are what fits on one line: `rows 49`. */
export function numbersOf({
  metadata,
}: Pick<NonNullable<AssetStatus["latest"]>, "metadata">): string[] {
  return Object.entries(metadata)
    .flatMap(([name, { kind, value }]) =>
      kind === "number" ? `${name} ${formatNumber(value)}` : [],
    )
    .slice(0, 2);
}
