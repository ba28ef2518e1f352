/** Each asset's freshness, from the deadlines that Dagster gave. No Python runs for this. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import { freshnessAt, type Freshness, type FreshnessPolicy } from "../../common/model/freshness.ts";
import type { Asset } from "../../common/model/graph.ts";
import type { History } from "../store/history.ts";

/** As they were last loaded. A location that only names an asset has no say over one that builds it. */
export function freshnessPolicies({ snapshots }: History): Map<AssetKey, FreshnessPolicy> {
  const loaded = snapshots.graphs().flatMap(({ assets }) => assets);
  const isDefined = ({ execution }: Asset): boolean => execution !== "external";
  const policies = new Map<AssetKey, FreshnessPolicy>();
  for (const { key, freshness } of loaded) if (freshness) policies.set(key, freshness);
  for (const { key, freshness } of loaded.filter(isDefined)) {
    if (freshness) policies.set(key, freshness);
    else policies.delete(key);
  }
  return policies;
}

export function freshnessReader(history: History): (asset: AssetKey) => Freshness | undefined {
  const [policies, now] = [freshnessPolicies(history), Date.now()];
  return (asset) => {
    const policy = policies.get(asset);
    if (!policy) return undefined;
    const deadlines = history.assets.deadlines(asset, policy.recipe);
    return freshnessAt({ policy: policy.summary, ...deadlines }, now);
  };
}
