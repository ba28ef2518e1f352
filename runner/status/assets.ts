/** Each asset's status, with the reason if it is outdated. No Python runs for this. */
import {
  latestBuild,
  type AssetStatus,
  type Attempt,
  type Outdated,
} from "../../common/model/asset-status.ts";
import type { History } from "../store/history.ts";
import { codeSince } from "./edits.ts";
import { freshnessReader } from "./freshness.ts";

export function assetStatuses(history: History): AssetStatus[] {
  const { assets, snapshots, partitions } = history;
  const loaded = snapshots.graphs().flatMap((graph) => graph.assets);
  // An asset may be external in one location, and defined in another.
  const defined = loaded.filter(({ execution }) => execution === "materializable");
  const deps = new Map(defined.map(({ key, deps }) => [key, deps]));
  const keys = new Set([...assets.keys(), ...loaded.map(({ key }) => key)]);
  const statuses = new Map([...keys].map((key) => [key, assets.cachedStatus(key)]));
  const since = codeSince(assets);
  const freshnessOf = freshnessReader(history);

  const outdated = (status: AssetStatus): Outdated | undefined => {
    const [{ key }, latest] = [status, latestBuild(status)];
    if (!latest) return undefined;
    if (since(key) === Infinity) return { reason: "code-edited" };
    const upstream = deps.get(key)?.find((parent) => {
      const theirs = latestBuild(statuses.get(parent));
      const related =
        !latest.partition || !theirs?.partition || theirs.partition === latest.partition;
      return parent !== key && theirs && related && theirs.at > latest.at && deps.has(parent);
    });
    return upstream && { reason: "upstream-newer", upstream };
  };
  return [...statuses.values()].map((status) => ({
    ...status,
    attempt: standingAttempt(history, status),
    outdated: outdated(status),
    freshness: freshnessOf(status.key),
    partitions: partitions.summary(status.key, since(status.key)),
  }));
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
