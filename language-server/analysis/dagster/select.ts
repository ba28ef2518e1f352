/** Works out which of a location's assets a selection means. */
import { addTo } from "../../../common/collections.ts";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { booleanOf, given } from "../evaluator/read.ts";
import { wildcardPattern } from "../python/wildcards.ts";
import { groupOf } from "./assets.ts";
import type { Key, Query } from "./model.ts";
import type { Repository, ResolvedAsset } from "./repository.ts";

type Keys = Set<AssetKey>;
type Known = Pick<Repository, "assets" | "assetsByKey">;

/** Makes a function that gives a query's keys, or nothing if a part of it cannot be read. */
export function selector({ assets, assetsByKey }: Known): (query: Query) => Keys | undefined {
  const parentsOf = (key: AssetKey): AssetKey[] =>
    (assetsByKey.get(key) ?? []).flatMap(({ upstream }) => upstream.map((each) => each.key));
  let children: Map<AssetKey, AssetKey[]> | undefined;
  const childrenOf = (key: AssetKey): AssetKey[] =>
    (children ??= downstreamIndex(assets)).get(key) ?? [];
  const where = (test: (asset: ResolvedAsset) => boolean): Keys =>
    new Set(assets.filter(test).map(({ key }) => key));

  const select = (query: Query): Keys | undefined => {
    switch (query.is) {
      case "unknown":
        return undefined;
      case "all":
        return where(() => true);
      case "nothing":
      case "checks":
        return new Set();
      case "keys":
        return new Set(query.keys.map(({ key }) => key));
      case "attribute": {
        const pattern = wildcardPattern(query.value);
        return where((asset) => valuesOf(asset, query.name).some((value) => pattern.test(value)));
      }
      case "and":
      case "or":
      case "minus": {
        const [left, right] = [select(query.left), select(query.right)];
        if (!left || !right) return undefined;
        return new Set(
          query.is === "or"
            ? [...left, ...right]
            : [...left].filter((key) => right.has(key) === (query.is === "and")),
        );
      }
      default: {
        const of = select(query.of);
        if (!of) return undefined;
        if (query.is === "upstream" || query.is === "downstream") {
          const reached = reach(of, query.is === "upstream" ? parentsOf : childrenOf, query.depth);
          return new Set(
            query.includeSelf ? [...of, ...reached] : [...reached].filter((key) => !of.has(key)),
          );
        }
        if (query.is === "whole-multi-assets") {
          const touched = new Set(
            [...of].flatMap((key) => assetsByKey.get(key)?.[0]?.definition ?? []),
          );
          return where(
            ({ key, definition }) =>
              of.has(key) ||
              (!!definition &&
                touched.has(definition) &&
                !booleanOf(given(definition.call, "can_subset"))),
          );
        }
        const inner = reach(of, query.is === "roots" ? childrenOf : parentsOf, Infinity);
        return new Set([...of].filter((key) => !inner.has(key)));
      }
    }
  };
  return select;
}

function downstreamIndex(assets: ResolvedAsset[]): Map<AssetKey, AssetKey[]> {
  const index = new Map<AssetKey, AssetKey[]>();
  for (const { key, upstream } of assets) {
    for (const parent of upstream) addTo(index, parent.key, key);
  }
  return index;
}

/** The keys that a query names outright. */
export function namedKeys(query: Query): Key[] {
  if (query.is === "keys") return query.mayMiss ? [] : query.keys;
  if ("left" in query) return [...namedKeys(query.left), ...namedKeys(query.right)];
  return "of" in query ? namedKeys(query.of) : [];
}

function valuesOf(
  { key, spec }: ResolvedAsset,
  name: (Query & { is: "attribute" })["name"],
): string[] {
  if (name === "tag")
    return Object.entries(spec.tags).flatMap(([tag, value]) => [
      `${tag}=${value}`,
      ...(value === "" ? [tag] : []),
    ]);
  return name === "key"
    ? [key]
    : name === "group"
      ? [groupOf(spec) ?? ""]
      : name === "kind"
        ? spec.kinds
        : spec.owners;
}

/** The keys that are one to `depth` steps away. */
function reach(from: Keys, neighbours: (key: AssetKey) => AssetKey[], depth: number): Keys {
  const reached: Keys = new Set();
  let frontier = [...from];
  for (let step = 0; step < depth && frontier.length > 0; step++) {
    frontier = frontier
      .flatMap(neighbours)
      .filter((key) => !reached.has(key) && !!reached.add(key));
  }
  return reached;
}
