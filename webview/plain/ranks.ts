import { upstreamFirst } from "../../common/model/upstream-first.ts";

/** Sorts items into ranks, each after all that it reads. */
export function ranksOf<Item>(items: Item[], readsOf: (item: Item) => Item[]): Item[][] {
  const ranks = new Map<Item, number>();
  for (const item of upstreamFirst(items, readsOf)) {
    ranks.set(
      item,
      readsOf(item).reduce((rank, source) => Math.max(rank, (ranks.get(source) ?? 0) + 1), 0),
    );
  }
  const byRank = Map.groupBy(items, (item) => ranks.get(item) ?? 0);
  return [...byRank].sort(([a], [b]) => a - b).map(([, members]) => members);
}
