/**
 * Puts each item right after those it reads, and otherwise keeps the order given. A cycle is cut
 * where it is met. There is no recursion, since a chain may be thousands long.
 */
export function upstreamFirst<Item>(items: Item[], readsOf: (item: Item) => Item[]): Item[] {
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
