/**
 * Puts each item right after those it reads, and otherwise keeps the order given. A cycle is cut
 * where it is met. There is no recursion, since a chain may be thousands long.
 */
export function dependenciesFirst<Item>(items: Item[], readsOf: (item: Item) => Item[]): Item[] {
  const order: Item[] = [];
  const unvisited = new Set(items);
  const stack = items.map((item) => ({ item, ready: false })).reverse();
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { item, ready } = top;
    if (ready) order.push(item);
    if (!unvisited.delete(item)) continue;
    stack.push({ item, ready: true });
    for (const source of readsOf(item).toReversed()) stack.push({ item: source, ready: false });
  }
  return order;
}

/** Sorts items into ranks, each after all that it reads. */
export function ranksOf<Item>(items: Item[], readsOf: (item: Item) => Item[]): Item[][] {
  const ranks = new Map<Item, number>();
  for (const item of dependenciesFirst(items, readsOf)) {
    ranks.set(
      item,
      readsOf(item).reduce((rank, source) => Math.max(rank, (ranks.get(source) ?? 0) + 1), 0),
    );
  }
  const byRank = Map.groupBy(items, (item) => ranks.get(item) ?? 0);
  return [...byRank].sort(([a], [b]) => a - b).map(([, members]) => members);
}
