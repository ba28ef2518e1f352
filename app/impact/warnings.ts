/** Dagster keeps history by asset key and partition key, so a change of either leaves it behind. */
import { groupBy } from "../../common/collections.ts";
import { lastPartStart, type AssetKey } from "../../common/model/asset-key.ts";
import type { Asset } from "../../common/model/graph.ts";
import type { AssetChange, ImpactWarning } from "../../common/model/impact.ts";
import type { Marks } from "./assets.ts";
import { keyShift } from "./partitions.ts";
import { partnerOf, type Defined, type Side } from "./side.ts";

export function warningsOf(base: Side, head: Side, marks: Marks): ImpactWarning[] {
  const built = (side: Side, change: AssetChange): Defined[] =>
    [...marks]
      .flatMap(([key, mark]) => (mark.change === change && side.assets.get(key)?.[0]) || [])
      .filter(({ asset }) => asset.execution === "materializable");
  const [removed, added] = [built(base, "removed"), built(head, "added")];
  const successors = likelyRenames(
    removed.map(({ asset }) => asset),
    added.map(({ asset }) => asset),
  );
  const warnings: ImpactWarning[] = [];
  const warn = (kind: ImpactWarning["kind"], asset: AssetKey, text: string): void => {
    warnings.push({ kind, asset, text });
  };

  for (const { key } of removed.map(({ asset }) => asset)) {
    const successor = successors.get(key);
    const text = successor
      ? `It may have become ${successor}. Its history and stored data stay under the old key.`
      : "Its history and stored data stay behind, under a key that nothing builds.";
    warn("orphaned-history", key, text);
  }
  for (const { key, partitions } of added.map(({ asset }) => asset))
    if (partitions) warn("needs-backfill", key, "It is new, so its partitions need a backfill.");
  for (const now of built(head, "changed")) {
    const { key, partitions } = now.asset;
    const before = partnerOf(now, base.assets.get(key)) ?? now;
    const { loses, gains } = keyShift(before, now);
    if (loses) {
      const what = before.asset.partitions ? "partitions that it no longer has" : "no partition";
      warn("orphaned-history", key, `History that is recorded for ${what} stops counting.`);
    }
    if (gains && partitions) warn("needs-backfill", key, "Its new partitions need a backfill.");
  }
  return warnings.sort((a, b) => Number(a.asset > b.asset) - Number(a.asset < b.asset));
}

/** A pair counts if nothing else has the same name under some prefix, or the same file and inputs. */
function likelyRenames(removed: Asset[], added: Asset[]): Map<AssetKey, AssetKey> {
  const traits = [
    ({ span, deps }: Asset) => JSON.stringify([span?.file, deps.toSorted()]),
    ({ key }: Asset) => key.slice(lastPartStart(key)),
  ];
  const successors = new Map<AssetKey, AssetKey>();
  for (const traitOf of traits) {
    const candidates = groupBy(added, traitOf);
    for (const [trait, [old, rival]] of groupBy(removed, traitOf)) {
      const [only, other] = candidates.get(trait) ?? [];
      if (old && only && !rival && !other) successors.set(old.key, only.key);
    }
  }
  return successors;
}
