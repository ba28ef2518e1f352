/** What arrays and maps lack. */

/** Appends an item to the list under its key. */
export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  const list = lists.get(key);
  if (list) list.push(item);
  else lists.set(key, [item]);
}

/** `Map.groupBy` is not in Node 20, on which the command line also runs. */
export function groupBy<Item, Key>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) addTo(groups, keyOf(item), item);
  return groups;
}

export function uniqueBy<Item>(items: Item[], keyOf: (item: Item) => unknown): Item[] {
  const seen = new Set<unknown>();
  return items.filter((item) => seen.size < seen.add(keyOf(item)).size);
}

/** The analysis keeps an object until an edit outdates it, so what follows from one can be kept too. */
export function cachedBy<Key extends object, Rest extends unknown[], Result>(
  compute: (key: Key, ...rest: Rest) => Result,
  results: WeakMap<Key, Result> = new WeakMap(),
): (key: Key, ...rest: Rest) => Result {
  return (key, ...rest) => {
    let result = results.get(key);
    if (result === undefined && !results.has(key))
      results.set(key, (result = compute(key, ...rest)));
    return result as Result;
  };
}

/** For a cache that ends with its keys. Many weak entries make the garbage collector slow. */
export function remembered<Key extends object, Result extends object | string | boolean>(
  compute: (key: Key) => Result,
): (key: Key) => Result {
  const results = new Map<Key, Result>();
  return (key) => {
    let result = results.get(key);
    if (result === undefined) results.set(key, (result = compute(key)));
    return result;
  };
}

/** Puts `key` last in `map`. Takes out the oldest values beyond `limit`, and returns them. */
export function keepRecent<Key, Value>(
  map: Map<Key, Value>,
  [key, value]: [Key, Value],
  limit: number,
): Value[] {
  map.delete(key);
  map.set(key, value);
  const oldest = [...map].slice(0, -limit);
  for (const [unused] of oldest) map.delete(unused);
  return oldest.map(([, unused]) => unused);
}

/** Does at once the work of a generator that pauses only to let others in. */
export function finished<Result>(work: Generator<void, Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
