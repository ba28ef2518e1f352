/** Each asset's status, with the reason if it is outdated. No Python runs for this. */
import type { AssetStatus, Attempt } from "../../common/model/asset-status.ts";
import type { History } from "../store/history.ts";
import { freshnessReader } from "./freshness.ts";
import type { Judge } from "./judge.ts";

export function assetStatuses(history: History, judge: Judge): AssetStatus[] {
  const { assets, snapshots } = history;
  const loaded = snapshots.graphs().flatMap((graph) => graph.assets);
  const keys = new Set([...assets.keys(), ...loaded.map(({ key }) => key)]);
  const freshnessOf = freshnessReader(history);
  return [...keys].map((key) => {
    const status = assets.cachedStatus(key);
    return {
      ...status,
      attempt: standingAttempt(history, status),
      outdated: judge.outdated(key),
      freshness: freshnessOf(key),
      partitions: judge.summary(key),
    };
  });
}

/** An attempt at a dynamic partition that has been deleted says nothing of the asset any more. */
function standingAttempt(
  { assets, catalogue }: History,
  { key, attempt }: AssetStatus,
): Attempt | undefined {
  const asset = catalogue.asset(key);
  const keys = asset?.location.layout.sets[asset.set]?.dynamic && asset.location.keys(asset.set);
  const stands = ({ state, partition }: Attempt): boolean =>
    state === "running" ||
    state === "queued" ||
    partition === undefined ||
    partition.split("...").some((end) => keys?.indexOf(end) !== undefined);
  return !keys || !attempt || stands(attempt) ? attempt : assets.attempts(key).find(stands);
}
