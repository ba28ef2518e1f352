/** Works out which assets a selection means. */
import type { AssetKey } from "../asset-key.ts";
import type { Asset } from "../graph.ts";
import type { AssetQuery } from "./query.ts";

export interface SelectableAssets {
  keys: AssetKey[];
  parentsOf: (key: AssetKey) => AssetKey[];
  childrenOf: (key: AssetKey) => AssetKey[];
  /** What `name:` is compared with. */
  valuesOf(key: AssetKey, name: string): string[];
  /** The assets that cannot be built without this one. */
  bundleOf?(key: AssetKey): AssetKey[];
}

type Keys = Set<AssetKey>;

/** Undefined if a part of the query cannot be read. */
export function selectAssets(assets: SelectableAssets, query: AssetQuery): Keys | undefined {
  switch (query.is) {
    case "unknown":
      return undefined;
    case "all":
      return new Set(assets.keys);
    case "nothing":
    case "checks":
      return new Set();
    case "keys":
      return new Set(query.keys.map(({ key }) => key));
    case "attribute": {
      const isMatch = (value: string): boolean => matches(query.value, value);
      return new Set(assets.keys.filter((key) => assets.valuesOf(key, query.name).some(isMatch)));
    }
    case "and":
    case "or":
    case "minus": {
      const [left, right] = [selectAssets(assets, query.left), selectAssets(assets, query.right)];
      if (!left || !right) return undefined;
      if (query.is === "or") return new Set([...left, ...right]);
      return new Set([...left].filter((key) => right.has(key) === (query.is === "and")));
    }
    default: {
      const of = selectAssets(assets, query.of);
      return of && new Set(selectAround(assets, query, of));
    }
  }
}

function selectAround(assets: SelectableAssets, query: AssetQuery, of: Keys): AssetKey[] {
  const { parentsOf, childrenOf } = assets;
  if (query.is === "upstream" || query.is === "downstream") {
    const reached = reach(of, query.is === "upstream" ? parentsOf : childrenOf, query.depth);
    return query.includeSelf ? [...of, ...reached] : [...reached].filter((key) => !of.has(key));
  }
  if (query.is === "whole-multi-assets")
    return [...of].flatMap((key) => assets.bundleOf?.(key) ?? key);
  const inner = reach(of, query.is === "roots" ? childrenOf : parentsOf, Infinity);
  return [...of].filter((key) => !inner.has(key));
}

/** The keys that are one to `depth` steps away, nearest first. */
export function reach<Key>(
  from: Iterable<Key>,
  neighbours: (key: Key) => Key[],
  depth: number,
): Set<Key> {
  const reached = new Set<Key>();
  let frontier = [...from];
  for (let step = 0; step < depth && frontier.length > 0; step++) {
    frontier = frontier.flatMap(neighbours).filter((key) => reached.size < reached.add(key).size);
  }
  return reached;
}

/** What Dagster's own attributes are compared with. A tag's name alone means a tag with no value. */
export function attributeValues(
  asset: Pick<Asset, "key" | "group" | "kinds" | "owners" | "tags">,
  name: string,
): string[] {
  const { key, group, kinds, owners, tags } = asset;
  if (name !== "tag") return { key: [key], group: [group], kind: kinds, owner: owners }[name] ?? [];
  return Object.entries(tags).flatMap(([tag, value]) =>
    value === "" ? [tag, `${tag}=`] : `${tag}=${value}`,
  );
}

/** `*` stands for any text. A regular expression would take very long on many of those. */
function matches(pattern: string, value: string): boolean {
  const [first = "", ...middle] = pattern.split("*");
  const last = middle.pop();
  if (last === undefined) return value === first;
  let from = first.length;
  for (const part of middle) {
    from = value.indexOf(part, from);
    if (from < 0) return false;
    from += part.length;
  }
  return value.startsWith(first) && value.slice(from).endsWith(last);
}
