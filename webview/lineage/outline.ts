/** Chooses which assets the side panel lists, and their order from top to bottom. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import { upstreamFirst } from "../../common/model/upstream-first.ts";
import { reachIn, type AssetIndex } from "../assets/asset-index.ts";

export type Fold = "upstream" | "downstream" | "other";

/** How many rows each part of the list may take. The rest is folded into a count. */
export type Budget = Record<Fold, number>;

interface Outline {
  keys: AssetKey[];
  folded: Record<Fold, number>;
}

// About a screenful. A graph this small is shown whole, so nothing moves as the cursor does.
const smallGraph = 14;

export function firstBudget(index: AssetIndex, centred: boolean): Budget {
  if (index.size <= smallGraph)
    return { upstream: Infinity, downstream: Infinity, other: Infinity };
  return { upstream: 6, downstream: 6, other: centred ? 0 : 40 };
}

export function outlineAround(index: AssetIndex, centre: AssetKey, budget: Budget): Outline {
  const upstream = reachIn(index, [centre], "upstream");
  const downstream = reachIn(index, [centre], "downstream");
  const related = new Set([centre, ...upstream, ...downstream]);
  const other = [...index.keys()].filter((key) => !related.has(key));
  const shown = new Set([centre]);
  const show = (keys: AssetKey[], limit: number): number => {
    for (const key of keys.slice(0, limit)) shown.add(key);
    return Math.max(0, keys.length - limit);
  };
  const folded = {
    upstream: show(upstream, budget.upstream),
    downstream: show(downstream, budget.downstream),
    other: show(other, budget.other),
  };
  return { keys: topDown(index, shown), folded };
}

export function outlineOf(index: AssetIndex, keys: ReadonlySet<AssetKey>, limit: number): Outline {
  return {
    keys: topDown(index, keys).slice(0, limit),
    folded: { upstream: 0, downstream: 0, other: Math.max(0, keys.size - limit) },
  };
}

/** Starting from the assets that nothing reads puts each source beside its reader. */
function topDown(index: AssetIndex, keys: ReadonlySet<AssetKey>): AssetKey[] {
  const members = [...index.values()].filter(({ key }) => keys.has(key));
  const sinks = members.filter(({ downstream }) => !downstream.some((key) => keys.has(key)));
  return upstreamFirst(
    [...sinks, ...members].map(({ key }) => key),
    (key) => index.get(key)?.upstream ?? [],
  );
}
