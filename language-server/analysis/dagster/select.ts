/** Works out which of a location's assets a selection means. */
import { addTo, cachedBy } from "../../../common/collections.ts";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import {
  attributeValues,
  selectAssets,
  type SelectableAssets,
} from "../../../common/model/selection/evaluate.ts";
import type { AssetQuery } from "../../../common/model/selection/query.ts";
import { booleanOf, given } from "../evaluator/read.ts";
import { groupOf } from "./assets.ts";
import type { Key, Query } from "./model.ts";
import type { Repository, ResolvedAsset } from "./repository.ts";

type Keys = Set<AssetKey>;
type Known = Pick<Repository, "assets" | "assetsByKey">;

/** Makes a function that gives a query's keys, or nothing if a part of it cannot be read. */
export function selector({ assets, assetsByKey }: Known): (query: AssetQuery) => Keys | undefined {
  let children: Map<AssetKey, AssetKey[]> | undefined;
  const withKey = (key: AssetKey): ResolvedAsset[] => assetsByKey.get(key) ?? [];
  const selectable: SelectableAssets = {
    keys: [...assetsByKey.keys()],
    parentsOf: (key) => withKey(key).flatMap(({ upstream }) => upstream.map((each) => each.key)),
    childrenOf: (key) => (children ??= downstreamIndex(assets)).get(key) ?? [],
    valuesOf: (key, name) =>
      withKey(key).flatMap(({ spec }) =>
        attributeValues({ ...spec, key, group: groupOf(spec) ?? "" }, name),
      ),
    bundleOf(key) {
      const definition = withKey(key)[0]?.definition;
      if (!definition) return withKey(key).map((asset) => asset.key);
      return booleanOf(given(definition.call, "can_subset"))
        ? [key]
        : definition.specs.map((spec) => spec.key.key);
    },
  };
  return (query) => selectAssets(selectable, query);
}

function downstreamIndex(assets: ResolvedAsset[]): Map<AssetKey, AssetKey[]> {
  const index = new Map<AssetKey, AssetKey[]>();
  for (const { key, upstream } of assets) {
    for (const parent of upstream) addTo(index, parent.key, key);
  }
  return index;
}

/** Whether anything that could not be read may change what a query selects. */
export function reachesUnread(repository: Repository, query: Query): boolean {
  const { gaps, assetsByKey } = repository;
  const unread = unreadParts(repository);
  switch (query.is) {
    case "unknown":
      return true;
    case "nothing":
    case "checks":
      return false;
    case "keys":
      return gaps.length > 0 && query.keys.some(({ key }) => !assetsByKey.has(key));
    case "all":
      return gaps.length > 0;
    case "attribute":
      if (gaps.length > 0) return true;
      return query.name === "group" ? unread.group : query.name !== "key" && unread.labels;
    case "and":
    case "or":
    case "minus":
      return reachesUnread(repository, query.left) || reachesUnread(repository, query.right);
    default:
      return gaps.length > 0 || unread.deps || reachesUnread(repository, query.of);
  }
}

const unreadParts = cachedBy(({ assets }: Repository) => ({
  group: assets.some(({ spec }) => groupOf(spec) === undefined),
  labels: assets.some(({ spec }) => spec.labelsGap),
  deps: assets.some(({ spec }) => spec.depsGap),
}));

/** The keys that a query names outright. */
export function namedKeys(query: Query): Key[] {
  if (query.is === "keys") return query.mayMiss ? [] : query.keys;
  if ("left" in query) return [...namedKeys(query.left), ...namedKeys(query.right)];
  return "of" in query ? namedKeys(query.of) : [];
}
