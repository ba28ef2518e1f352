/** A copy of the set, with the item taken out if it was there, and put in if not. */
export function toggled<Item>(items: ReadonlySet<Item>, item: Item): Set<Item> {
  const result = new Set(items);
  if (!result.delete(item)) result.add(item);
  return result;
}
