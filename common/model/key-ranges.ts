/**
 * Between partition keys and ranges of them. With two dimensions, a range is the rectangle that has
 * its ends for corners, as it is in Dagster.
 */

export interface KeyRange {
  from: string;
  to: string;
}

/** The keys of one partitions definition, in Dagster's order. */
export interface KeyList {
  keys: readonly string[];
  /** Whether keys have two dimensions, as in `2026-01-01|north`. */
  multi?: boolean;
}

export type RangeReading =
  | { kind: "keys"; keys: string[] }
  | { kind: "backwards"; first: string; last: string }
  /** `choices` are of the same sort as the other end, if that one is known. */
  | { kind: "unknown"; key: string; choices: readonly string[]; knowsOtherEnd: boolean };

/** An end is a key or, with two dimensions, a value of either one. A missing end is open. */
export function readRange({ keys, multi }: KeyList, range: Partial<KeyRange>): RangeReading {
  const dimensions = multi ? dimensionsOf(keys) : [keys];
  const valuesIn = (key: string): string[] => (multi ? key.split("|") : [key]);
  // A filter may have taken the corner itself out of the keys.
  const isCorner = (end: string): boolean =>
    valuesIn(end).length === dimensions.length &&
    valuesIn(end).every((value, dimension) => dimensions[dimension]?.includes(value));
  const ends = [range.from, range.to].filter((end) => end !== undefined);
  const partial = ends.filter((end) => !isCorner(end));
  const named = dimensions.findIndex((values) => partial.every((end) => values.includes(end)));
  if (named < 0) return unknownEnd([keys, ...dimensions], ends, partial);

  const limitIn = (dimension: number, end: string | undefined): string | undefined => {
    if (end === undefined || partial.includes(end)) return dimension === named ? end : undefined;
    return valuesIn(end)[dimension];
  };
  const wanted: Set<string>[] = [];
  for (const [dimension, values] of dimensions.entries()) {
    const [first, last] = [limitIn(dimension, range.from), limitIn(dimension, range.to)];
    const start = first === undefined ? 0 : values.indexOf(first);
    const end = last === undefined ? values.length : values.indexOf(last);
    if (start > end) return { kind: "backwards", first: first ?? "", last: last ?? "" };
    wanted.push(new Set(values.slice(start, end + 1)));
  }
  const isWanted = (key: string): boolean =>
    valuesIn(key).every((value, dimension) => wanted[dimension]?.has(value));
  return { kind: "keys", keys: keys.filter(isWanted) };
}

/** The least range that holds all of `some`. */
export function rangeAround({ keys, multi }: KeyList, some: readonly string[]): KeyRange {
  const held = (multi ? dimensionsOf(some) : [some]).map((values) => new Set(values));
  const ordered = (multi ? dimensionsOf(keys) : [keys]).map((values, dimension) =>
    values.filter((value) => held[dimension]?.has(value)),
  );
  const corner = (at: number): string => ordered.flatMap((values) => values.at(at) ?? []).join("|");
  return { from: corner(0), to: corner(-1) };
}

/** Ranges that hold just the keys that `includes` picks. */
export function rangesOf(
  { keys, multi }: KeyList,
  includes: (key: string, index: number) => boolean,
): KeyRange[] {
  const lineOf = (key: string): string => (multi ? key.slice(0, key.indexOf("|")) : "");
  const stretches: KeyRange[] = [];
  let open: KeyRange | undefined;
  keys.forEach((key, index) => {
    if (!includes(key, index)) open = undefined;
    else if (open && lineOf(open.from) === lineOf(key)) open.to = key;
    else stretches.push((open = { from: key, to: key }));
  });
  return multi ? stacked(stretches, dimensionsOf(keys)[0] ?? []) : stretches;
}

export function describeRanges(ranges: KeyRange[], limit = 3): string {
  const shown = ranges
    .slice(0, limit)
    .map(({ from, to }) => (from === to ? from : `${from}...${to}`));
  return shown.join(", ") + (ranges.length > limit ? ` and ${ranges.length - limit} more` : "");
}

/** Joins the equal stretches of neighbouring lines into rectangles. */
function stacked(stretches: KeyRange[], lines: string[]): KeyRange[] {
  const before = new Map(lines.map((line, at) => [line, lines[at - 1]]));
  const byLastLine = new Map<string, KeyRange>();
  return stretches.filter((stretch) => {
    const [line = "", first] = stretch.from.split("|");
    const idIn = (each: string | undefined): string =>
      JSON.stringify([each, first, stretch.to.split("|")[1]]);
    const above = byLastLine.get(idIn(before.get(line)));
    if (above) above.to = stretch.to;
    byLastLine.set(idIn(line), above ?? stretch);
    return !above;
  });
}

function dimensionsOf(keys: readonly string[]): string[][] {
  return [0, 1].map((dimension) => [
    ...new Set(keys.map((key) => key.split("|")[dimension] ?? "")),
  ]);
}

function unknownEnd(
  sorts: (readonly string[])[],
  ends: string[],
  suspects: string[],
): RangeReading {
  const sortOf = (end: string): readonly string[] | undefined =>
    sorts.find((values) => values.includes(end));
  // If each end is of another dimension, the first says which was meant.
  const key = suspects.find((end) => !sortOf(end)) ?? suspects.at(-1) ?? "";
  const [known] = ends.filter((end) => end !== key).map(sortOf);
  return { kind: "unknown", key, choices: known ?? sorts[0] ?? [], knowsOtherEnd: !!known };
}
