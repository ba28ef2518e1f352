import type { Appearance } from "../../common/model/appearance.ts";
import type { PartitionState } from "../../common/model/asset-status.ts";
import type { CellAttempt, Subject } from "../../common/model/partitions.ts";

const appearances: Record<PartitionState, Appearance> = {
  materialized: { tone: "good", icon: "check", words: "materialized" },
  outdated: { tone: "stale", icon: "history", words: "outdated" },
  "check-failed": { tone: "warning", icon: "warning", words: "check failed" },
  failed: { tone: "bad", icon: "close", words: "failed" },
  running: { tone: "busy", icon: "play", words: "running" },
  queued: { tone: "busy", icon: "ellipsis", words: "queued" },
  missing: { tone: "none", icon: "blank", words: "missing" },
};

/** Only an asset is materialized: a check passes, and an op succeeds. */
export function cellAppearance(state: PartitionState, subject?: Subject): Appearance {
  const isAsset = !subject || ("asset" in subject && subject.check === undefined);
  if (isAsset) return appearances[state];
  const words = { materialized: "asset" in subject ? "passed" : "succeeded", missing: "not run" };
  return state === "materialized" || state === "missing"
    ? { ...appearances[state], words: words[state] }
    : appearances[state];
}

export function attemptAppearance({ state }: CellAttempt, subject: Subject): Appearance {
  if (state === "succeeded") return cellAppearance("materialized", subject);
  if (state === "failed" || state === "running") return cellAppearance(state);
  return { tone: "none", icon: "circle-slash", words: state };
}

/** A check belongs under its asset, and an op under its job. */
export function isNested(subject: Subject): boolean {
  return ("asset" in subject ? subject.check : subject.op) !== undefined;
}
