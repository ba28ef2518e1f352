/** An asset's one state, in the same words for lenses, trees, pages and the terminal. */
import {
  latestBuild,
  type AssetStatus,
  type Attempt,
  type PartitionState,
} from "./asset-status.ts";
import { isBad, worstOf } from "./check-verdicts.ts";
import { counted } from "./counted.ts";
import { freshnessWords } from "./freshness.ts";
import type { Asset } from "./graph.ts";
import { describeOutdated } from "./outdated.ts";
import { countStates } from "./partitions.ts";
import { describeRemoteWait } from "./remote.ts";

export interface AssetState {
  state: PartitionState | "blocked" | "partition-failed" | "due-soon" | "overdue";
  words: string;
}

// An external asset's news may be another location's materialization.
const verbs = { materializable: "materialized", observable: "observed", external: "updated" };

export function assetState(
  asset: Pick<Asset, "execution">,
  status: AssetStatus | undefined,
): AssetState {
  return (
    (status?.attempt && attemptState(status.attempt)) ??
    withFreshness(dataState(asset, status), status)
  );
}

/** A card has little room, so "fresh" is said only if nothing is wrong. */
function withFreshness(data: AssetState, status: AssetStatus | undefined): AssetState {
  const { state = "unknown" } = status?.freshness ?? {};
  const words = freshnessWords(status?.freshness);
  const isPlain = data.state === "materialized";
  const both = `${data.words}, ${words}`;
  if (state === "unknown") return data;
  if (state === "fresh") return isPlain ? { ...data, words: both } : data;
  if (data.state === "outdated") return { state, words: `outdated, ${words}` };
  return { state: isPlain ? state : data.state, words: both };
}

/** Undefined if the attempt left nothing to say beyond what the data says. */
export function attemptState(attempt: Attempt): AssetState | undefined {
  switch (attempt.state) {
    case "running":
      return attempt.wait?.on === "queue"
        ? { state: "queued", words: describeRemoteWait(attempt.wait) }
        : {
            state: "running",
            words: attempt.wait && attempt.wait.on !== "task" ? "waiting" : "running",
          };
    case "queued":
    case "failed":
      return { state: attempt.state, words: attempt.state };
    case "blocked":
      return { state: "blocked", words: `blocked by ${attempt.by}` };
    case "succeeded":
    case "skipped":
    case "canceled":
      return undefined;
  }
}

/** What is to be said of the data as it is, whatever the latest attempt came to. */
export function dataState(
  { execution }: Pick<Asset, "execution">,
  status: AssetStatus | undefined,
): AssetState {
  const isBuilt = execution === "materializable";
  const latest = isBuilt ? latestBuild(status) : status?.latest;
  const trouble = status && troubleOf(status);
  if (trouble)
    return latest ? { ...trouble, words: `${verbs[execution]}, ${trouble.words}` } : trouble;
  if (!latest) return { state: "missing", words: isBuilt ? "never run" : execution };
  if (status?.partitions?.total === 0) return { state: "missing", words: "no partitions left" };
  if (status?.outdated)
    return { state: "outdated", words: `outdated, ${describeOutdated(status.outdated)}` };
  return { state: "materialized", words: verbs[execution] };
}

/** What is still wrong after an attempt that went well, such as another day of a backfill. */
function troubleOf({ checks, partitions }: AssetStatus): AssetState | undefined {
  const worst = worstOf(checks);
  if (worst && isBad(worst.verdict)) return { state: "check-failed", words: worst.words };
  const { failed = 0 } = countStates(partitions?.stretches ?? []);
  return failed > 0
    ? { state: "partition-failed", words: `${counted(failed, "partition")} failed` }
    : undefined;
}
