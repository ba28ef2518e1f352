/** Finds columns that tell the rows apart on both sides, and that name a row and do not measure it. */
import { DuckDBTypeId } from "@duckdb/node-api";
import { familyOf } from "./comparable.ts";
import { overlapOf, sampleRows, type Overlap } from "./overlap.ts";
import { countsOf, idsOf, sideNames, type SharedColumn, type Side, type Sides } from "./sides.ts";

// Every combination is tried on a sample, and these keep their number near a hundred.
const maxCandidates = 8;
const maxKeyColumns = 4;
// A trial of the whole table costs a pass over it, so a large table gets few.
const maxTrialRows = 60_000_000;
const minTrials = 6;

const identifier = /^(id|key|pk|uuid|guid|sku|code|isbn)$/;
const ordinal = /^(no|nr|num|number|line|seq|sequence|index|idx|position|version|row)$/;
const calendar = /^(date|day|week|month|quarter|year|hour|minute|period|timestamp|ts)$/;
const measure =
  /^(n|count|cnt|total|sum|amount|qty|quantity|value|val|price|cost|revenue|sales|score|size|rank|age|avg|mean|min|max|pct|balance|weight|duration|per)$|[^su]s$/;
const bookkeeping = /^(updated|modified|loaded|inserted|ingested|synced|last|latest|dlt)$/;

/** From the likeliest part of a key to the least likely. */
type Rank = "index" | "own-id" | "identifier" | "ordinal" | "label" | "leading-number";

export interface Keyed {
  /** Empty if there is none. */
  key: SharedColumn[];
  /** Only of a key that is known to be unique. */
  overlap?: Overlap;
}

export async function guessKey(sides: Sides): Promise<Keyed> {
  const ranked = (...wanted: Rank[]): SharedColumn[] =>
    wanted.flatMap((rank) => sides.shared.filter((it, at) => rankOf(sides, it, at) === rank));
  const [named, labeled] = [ranked("index", "own-id", "identifier", "ordinal"), ranked("label")];
  const isAmong = (columns: SharedColumn[], key: SharedColumn[]): boolean =>
    key.every((column) => columns.includes(column));

  /** A later round reads more columns, and most tables need only the first. */
  async function* rounds(): AsyncGenerator<SharedColumn[][]> {
    const filled = await withoutNulls(sides, named);
    const index = ranked("index").filter((column) => filled.includes(column));
    yield [...(index.length > 0 ? [index] : []), ...combinations(filled)];
    filled.push(...(await withoutNulls(sides, ranked("label", "leading-number"))));
    yield combinations(filled);
    // Grouping by a label gives its nulls a row too.
    yield combinations([...new Set([...filled, ...labeled])]);
  }

  let trials = Math.max(minTrials, maxTrialRows / Math.max(sides.before.rows, sides.after.rows, 1));
  const seen = new Set<string>();
  const unrelated: Required<Keyed>[] = [];
  for await (const round of rounds()) {
    const keys = round.map((key) => inTableOrder(sides, key)).filter((it) => !seen.has(idsOf(it)));
    for (const key of keys) seen.add(idsOf(key));
    for (const key of await uniqueInSample(sides, keys)) {
      if (unrelated.some((part) => isAmong(key, part.key))) continue;
      if (trials-- <= 0) break;
      const overlap = await overlapOf(sides, key);
      // An id that each run draws anew is unique too, and matches no row with another.
      if (overlap.found < 0.5) unrelated.push({ key, overlap });
      else if (await isUnique(sides, key)) return { key, overlap };
    }
  }
  // Most rows may be new. A name, or some rows that stay, tell a key from a rewritten column.
  const fallback =
    unrelated.find(
      ({ key, overlap }) => overlap.found > 0 && isAmong([...named, ...labeled], key),
    ) ?? unrelated.find(({ key }) => isAmong(named, key));
  return fallback && (await isUnique(sides, fallback.key)) ? fallback : { key: [] };
}

export async function isUnique(sides: Sides, key: SharedColumn[]): Promise<boolean> {
  const both = [sides.before, sides.after];
  const rising = await Promise.all(both.map((side) => alwaysRises(sides, side, key)));
  for (const { comparable, rows } of both.filter((_, at) => !rising[at])) {
    const distinct = `select count(*) from (select distinct ${idsOf(key)} from ${comparable})`;
    if ((await countsOf(sides, distinct))[0] !== rows) return false;
  }
  return true;
}

/** Such a key cannot repeat. This needs no memory, and ends at the first row that is out of order. */
async function alwaysRises(sides: Sides, side: Side, key: SharedColumn[]): Promise<boolean> {
  const value = key.length > 1 ? `row(${idsOf(key)})` : idsOf(key);
  const falls = await sides.database.query(
    `select 1 from (
       select position, ${value} as own, lag(${value}) over () as previous from ${side.comparable})
     where position > 0 and (previous < own) is not true limit 1`,
  );
  return falls.length === 0;
}

function wordsOf(name: string): string[] {
  const spaced = name.replace(/([a-z\d])([A-Z])/g, "$1 $2");
  return spaced.toLowerCase().match(/[\p{L}\d]+/gu) ?? [""];
}

function rankOf(
  { asset }: Sides,
  { name, before, after }: SharedColumn,
  place: number,
): Rank | undefined {
  if (before.described.isIndex ?? after.described.isIndex) return "index";
  const words = wordsOf(name);
  const [first = "", last = ""] = [words[0], words.at(-1)];
  if (words.some((word) => bookkeeping.test(word)) && last !== "name") return undefined;
  if (identifier.test(last) || first === "id") {
    // In `orders`, `customer_id` may be unique by chance, and `id` or `order_id` is so by design.
    const isOwn = [first, `${first}s`, `${first}es`].includes(wordsOf(asset).at(-1) ?? "");
    return words.join() === "id" || (isOwn && words.length === 2) ? "own-id" : "identifier";
  }

  if (before.described.unit ?? after.described.unit) return undefined;
  const families = [before, after].map(({ type }) => familyOf(type));
  if (families.includes("float") || families.includes("decimal")) return undefined;
  if (!families.includes("integer")) {
    const isLabel = [before, after].every(
      ({ type }, at) => families[at] ?? labels.has(type.typeId),
    );
    return isLabel ? "label" : undefined;
  }
  if (words.some((word) => measure.test(word))) return undefined;
  if (ordinal.test(last)) return "ordinal";
  if (calendar.test(last)) return "label";
  return place === 0 ? "leading-number" : undefined;
}

const labels = new Set([
  DuckDBTypeId.VARCHAR,
  DuckDBTypeId.UUID,
  DuckDBTypeId.TIME,
  DuckDBTypeId.BOOLEAN,
]);

/** The smaller ones first, and among those the ones with the earlier columns. */
function combinations(columns: SharedColumn[]): SharedColumn[][] {
  const ofSize = (size: number, from: SharedColumn[]): SharedColumn[][] =>
    size === 0
      ? [[]]
      : from.flatMap((head, at) =>
          ofSize(size - 1, from.slice(at + 1)).map((tail) => [head, ...tail]),
        );
  const first = columns.slice(0, maxCandidates);
  return Array.from({ length: maxKeyColumns }, (_, at) => ofSize(at + 1, first)).flat();
}

function inTableOrder({ shared }: Sides, key: SharedColumn[]): SharedColumn[] {
  return shared.filter((column) => key.includes(column));
}

async function withoutNulls(sides: Sides, columns: SharedColumn[]): Promise<SharedColumn[]> {
  let left = [...columns];
  for (const name of sideNames) {
    if (left.length === 0) break;
    const filled = left.map(({ [name]: { sql, type } }) =>
      familyOf(type) === "float" ? `count(nullif(${sql}, 'nan'))` : `count(${sql})`,
    );
    const counts = await countsOf(sides, `select ${filled.join(", ")} from ${sides[name].stored}`);
    left = left.filter((_, at) => counts[at] === sides[name].rows);
  }
  return left;
}

async function uniqueInSample(sides: Sides, keys: SharedColumn[][]): Promise<SharedColumn[][]> {
  let left = keys;
  for (const name of sideNames) {
    if (left.length === 0) break;
    const repeats = left.map((key) => `count(*) - count(distinct row(${idsOf(key)}))`);
    const sample = `${sides[name].comparable} where position < ${sampleRows}`;
    const counts = await countsOf(sides, `select ${repeats.join(", ")} from ${sample}`);
    left = left.filter((_, at) => counts[at] === 0);
  }
  return left;
}
