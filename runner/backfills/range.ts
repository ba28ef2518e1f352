/** Which partitions of each part a range means, when the parts are partitioned differently. */
import type { BackfillSpec } from "../../common/model/backfill.ts";
import { readRange, type KeyRange } from "../../common/model/key-ranges.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import { KeySet } from "../store/partitions/key-set.ts";
import { keysOf, type Loaded, type Part } from "./parts.ts";

export interface Reach {
  keys: Map<Part, Set<string>>;
  /** The parts that the range names directly. The others follow through their mappings. */
  named: Set<Part>;
}

type Keyed = Pick<Part, "name" | "set" | "keys" | "multi">;

/** The partitioning that a range was drawn on, which none of the chosen parts need have. */
export interface Basis extends Keyed {
  /** Whether the keys are only some of the set's. */
  isNarrowed: boolean;
  /** The keys of another set that cover the same time. Null if the two have nothing in common. */
  translate(keys: string[], set: string): Promise<string[] | null>;
}

export function basisOf(loaded: Loaded, { keysOf: set, among }: BackfillSpec): Basis | undefined {
  if (set === undefined) return undefined;
  const { sets } = loaded.location.layout;
  const own = sets[set];
  if (!own) throw refusal("partitions-changed");
  const { keys: all, multi } = keysOf(loaded, set);
  return {
    name: own.summary,
    set,
    keys: among ? new KeySet(among.filter((key) => all.indexOf(key) !== undefined)) : all,
    multi,
    isNarrowed: among !== undefined,
    translate: (keys, other) =>
      loaded.definitions.call("matchingKeys", {
        source: own.recipe,
        target: sets[other]?.recipe ?? "",
        keys,
      }),
  };
}

/** With no `basis`, the range names the keys of the most upstream partitioning that has them. */
export async function reachOf(
  parts: Part[],
  range: Partial<KeyRange>,
  basis?: Basis,
): Promise<Reach> {
  const reach: Reach = { keys: new Map(), named: new Set() };
  const isOpen = range.from === undefined && range.to === undefined && !basis?.isNarrowed;
  for (const part of parts) {
    if (part.set === undefined) reach.keys.set(part, new Set(part.keys.keys));
  }
  const drawn = basis && !isOpen ? drawnOn(basis, parts, range) : undefined;
  for (;;) {
    const left = parts.filter((part) => !reach.keys.has(part));
    if (left.length === 0) return reach;
    const { set, keys } = (await drawn?.(left)) ?? firstHolding(left, range);
    for (const part of left.filter((each) => each.set === set)) {
      reach.keys.set(part, new Set(keys));
      // "Everything" names no week in particular, so a week still depends on having its days.
      const follows = isOpen && part.edges.some(({ kind }) => kind === "mapped");
      if (!follows) reach.named.add(part);
    }
    if (!isOpen) await spread(parts, reach.keys);
  }
}

interface Anchor {
  set: string | undefined;
  keys: string[];
}

/** Finds where the range lies among parts that no mapping has reached. */
function drawnOn(
  basis: Basis,
  parts: Part[],
  range: Partial<KeyRange>,
): (left: Part[]) => Promise<Anchor | undefined> {
  const name = parts.find(({ set }) => set === basis.set)?.name ?? basis.name;
  const { keys } = firstHolding([{ ...basis, name }], range);
  const isWhole = !basis.isNarrowed && keys.length === basis.keys.keys.length;
  return async (left) => {
    if (left.some(({ set }) => set === basis.set)) return { set: basis.set, keys };
    for (const set of new Set(left.map((part) => part.set ?? ""))) {
      const matching = await basis.translate(keys, set);
      if (matching) return { set, keys: matching };
    }
    // A range of every day leaves out no region either.
    const [first] = isWhole ? left : [];
    return first && { set: first.set, keys: first.keys.keys };
  };
}

/** Refuses a range that none holds, in the terms of the one that comes closest. */
function firstHolding(candidates: Keyed[], range: Partial<KeyRange>): Anchor {
  const misses = [];
  for (const { name, set, keys, multi } of candidates) {
    const reading = readRange({ keys: keys.keys, multi }, range);
    if (reading.kind === "keys") return { set, keys: reading.keys };
    if (reading.kind === "backwards")
      throw refusal("backwards-range", { first: reading.first, last: reading.last });
    misses.push({ name, ...reading });
  }
  const closest = misses.find(({ knowsOtherEnd }) => knowsOtherEnd) ?? misses[0];
  const { name = "", key = "", choices = [] } = closest ?? {};
  const [first, last] = [choices[0], choices.at(-1)];
  throw first === undefined || last === undefined
    ? refusal("range-without-partitions", { name, key })
    : refusal(
        "unknown-range-end",
        { name, key, first, last },
        { given: key, choices: likelyFor(key, choices) },
      );
}

/** A time that starts no window lies in the one before it, however unlike the two are spelled. */
function likelyFor(key: string, keys: readonly string[]): string[] {
  const isTime = /^\d{4}-[\d:-]+$/.test(key) && key.length === keys[0]?.length;
  const before = isTime ? keys.findLast((each) => each < key) : undefined;
  return before === undefined ? [...keys] : [before];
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
