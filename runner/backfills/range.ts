/** Which partitions of each part a range means, when the parts are partitioned differently. */
import type { KeyRange } from "../../common/model/partitions.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { Part } from "./parts.ts";

export interface Reach {
  keys: Map<Part, Set<string>>;
  /** The parts that the range names directly. The others follow through their mappings. */
  named: Set<Part>;
}

/** The range names the keys of the most upstream partitioning that has them. */
export async function reachOf(parts: Part[], range: Partial<KeyRange>): Promise<Reach> {
  const reach: Reach = { keys: new Map(), named: new Set() };
  const isOpen = range.from === undefined && range.to === undefined;
  for (const part of parts) {
    if (part.set === undefined) reach.keys.set(part, new Set(part.keys.keys));
  }
  for (;;) {
    const left = parts.filter((part) => !reach.keys.has(part));
    const [first] = left;
    if (!first) return reach;
    const anchor = left.find((part) => keysBetween(part, range));
    const keys = anchor && keysBetween(anchor, range);
    if (!keys) throw unknownKey(first, range);
    for (const part of left.filter(({ set }) => set === anchor.set)) {
      reach.keys.set(part, new Set(keys));
      // "Everything" names no week in particular, so a week still depends on having its days.
      const follows = isOpen && part.edges.some(({ kind }) => kind === "mapped");
      if (!follows) reach.named.add(part);
    }
    if (!isOpen) await spread(parts, reach.keys);
  }
}

/** Downstream comes first, so that a part gets what was asked for before what a child needs. */
async function spread(parts: Part[], reached: Reach["keys"]): Promise<void> {
  for (let size = -1; size !== reached.size;) {
    size = reached.size;
    for (const part of parts.filter((part) => !reached.has(part))) {
      const keys = await readersOf(part, reached);
      if (keys) reached.set(part, new Set(keys));
    }
    for (const [parent, keys] of await inputsOf(reached)) reached.set(parent, new Set(keys));
  }
}

/** The part's keys that read what is reached. Undefined if no partitioned parent of it is. */
async function readersOf(part: Part, reached: Reach["keys"]): Promise<string[] | undefined> {
  const edges = part.edges.filter(({ parent }) => parent.set !== undefined && reached.has(parent));
  const exact = edges.filter(({ kind }) => kind !== "all");
  if (exact.length === 0) return edges.length > 0 ? part.keys.keys : undefined;
  const found = exact.map(async (edge) => {
    const keys = [...(reached.get(edge.parent) ?? [])];
    return edge.kind === "mapped" ? edge.mapping.downstream(keys) : keys;
  });
  return (await Promise.all(found)).flat();
}

/** The keys that the reached parts read of parents that are not reached yet. */
async function inputsOf(reached: Reach["keys"]): Promise<Map<Part, string[]>> {
  const inputs = new Map<Part, string[]>();
  for (const [part, keys] of reached) {
    for (const edge of part.edges) {
      if (edge.kind === "all" || reached.has(edge.parent)) continue;
      const reads = edge.kind === "mapped" ? (await edge.mapping.upstream([...keys])).flat() : keys;
      inputs.set(edge.parent, [...(inputs.get(edge.parent) ?? []), ...reads]);
    }
  }
  return inputs;
}

/** Undefined if an end is not a key. With two dimensions, the ends may be values of either one. */
function keysBetween(
  { keys: { keys }, multi }: Part,
  range: Partial<KeyRange>,
): string[] | undefined {
  const whole = slice(keys, range);
  if (whole || !multi) return whole;
  for (const dimension of [0, 1]) {
    const valueOf = (key: string): string => key.split("|")[dimension] ?? "";
    const values = slice([...new Set(keys.map(valueOf))], range);
    const wanted = new Set(values);
    if (values) return keys.filter((key) => wanted.has(valueOf(key)));
  }
  return undefined;
}

function slice(keys: string[], { from, to }: Partial<KeyRange>): string[] | undefined {
  if ([from, to].some((end) => end !== undefined && !keys.includes(end))) return undefined;
  const first = from === undefined ? 0 : keys.indexOf(from);
  const last = to === undefined ? keys.length : keys.indexOf(to);
  if (first > last) throw refusal("backwards-range", { first: from ?? "", last: to ?? "" });
  return keys.slice(first, last + 1);
}

function unknownKey({ name, keys: { keys } }: Part, { from, to }: Partial<KeyRange>): Error {
  const key = [from, to].find((end) => end !== undefined && !keys.includes(end)) ?? "";
  const [first, last] = [keys[0], keys.at(-1)];
  return first === undefined || last === undefined
    ? refusal("range-without-partitions", { name, key })
    : refusal("unknown-range-end", { name, key, first, last }, { given: key, choices: keys });
}
