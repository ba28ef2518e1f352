/** Finds columns that tell the rows apart on both sides, and that name a row and do not measure it. */
import { DuckDBTypeId } from "@duckdb/node-api";
import { familyOf } from "./comparable.ts";
import { countsOf, idsOf, sameIn, sideNames, type SharedColumn, type Sides } from "./sides.ts";

// Every combination is tried on a sample, and these keep their number near a hundred.
const maxCandidates = 8;
const maxKeyColumns = 4;
const sampleRows = 4_096;
// A trial of the whole table costs a pass over it, so a large table gets few.
const maxTrialRows = 60_000_000;
const minTrials = 6;

const identifier = /^(id|key|pk|uuid|guid|sku|code|isbn)$/;
const ordinal = /^(no|nr|num|number|line|seq|sequence|index|idx|position|version|row)$/;
const calendar = /^(date|day|week|month|quarter|year|hour|minute|period|timestamp|ts)$/;
const measure =
  /^(n|count|cnt|total|sum|amount|qty|quantity|value|val|price|cost|revenue|sales|score|size|rank|age|avg|mean|min|max|pct|balance|weight|duration|per)$|[^s]s$/;
const bookkeeping = /^(updated|modified|loaded|inserted|ingested|synced|last|latest|dlt)$/;

/** From the likeliest part of a key to the least likely. */
const ranks = ["index", "identifier", "ordinal", "label", "leading-number"] as const;
type Rank = (typeof ranks)[number];

/** Empty if there is none. */
export async function guessKey(sides: Sides): Promise<SharedColumn[]> {
  const ranked = (...wanted: Rank[]): SharedColumn[] =>
    wanted.flatMap((rank) => sides.shared.filter((it, at) => rankOf(it, at) === rank));
  const candidates = await withoutNulls(sides, ranked(...ranks));
  const among = (columns: SharedColumn[]): SharedColumn[] =>
    columns.filter((column) => candidates.includes(column)).slice(0, maxCandidates);
  const index = among(ranked("index"));
  const keys = new Map(
    [
      ...(index.length > 0 ? [index] : []),
      ...combinations(among(ranked("index", "identifier", "ordinal"))),
      ...combinations(among(candidates)),
    ].map((key) => [idsOf(key), key]),
  );

  let trials = Math.max(minTrials, maxTrialRows / Math.max(sides.before.rows, sides.after.rows, 1));
  const unrelated: SharedColumn[][] = [];
  for (const key of await uniqueInSample(sides, [...keys.values()])) {
    if (unrelated.some((part) => part.every((column) => key.includes(column)))) continue;
    if (trials-- <= 0) break;
    if (!(await mostlyPersists(sides, key))) unrelated.push(key);
    else if (await isUnique(sides, key)) return inTableOrder(sides, key);
  }
  // Every row may be new. Only a name can then tell a key from a column that was rewritten.
  const named = ranked("index", "identifier", "ordinal");
  const fallback = unrelated.find((key) => key.every((column) => named.includes(column)));
  return fallback && (await isUnique(sides, fallback)) ? inTableOrder(sides, fallback) : [];
}

export async function isUnique(sides: Sides, key: SharedColumn[]): Promise<boolean> {
  for (const name of sideNames) {
    const { comparable, rows } = sides[name];
    const distinct = `select count(*) from (select distinct ${idsOf(key)} from ${comparable})`;
    if ((await countsOf(sides, distinct))[0] !== rows) return false;
  }
  return true;
}

function rankOf({ name, before, after }: SharedColumn, place: number): Rank | undefined {
  if (before.described.isIndex ?? after.described.isIndex) return "index";
  const words = name
    .replace(/([a-z\d])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .match(/[\p{L}\d]+/gu) ?? [""];
  const [first, last = ""] = [words[0], words.at(-1)];
  if (words.some((word) => bookkeeping.test(word)) && last !== "name") return undefined;
  if (identifier.test(last) || first === "id") return "identifier";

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
  return Array.from({ length: maxKeyColumns }, (_, at) => ofSize(at + 1, columns)).flat();
}

function inTableOrder({ shared }: Sides, key: SharedColumn[]): SharedColumn[] {
  return shared.filter((column) => key.includes(column));
}

async function withoutNulls(sides: Sides, columns: SharedColumn[]): Promise<SharedColumn[]> {
  let left = columns;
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

/** An id that each run draws anew is unique too, and matches no row with another. */
async function mostlyPersists(sides: Sides, key: SharedColumn[]): Promise<boolean> {
  const { before, after } = sides;
  const [smaller, larger] = before.rows <= after.rows ? [before, after] : [after, before];
  const step = Math.ceil((smaller.rows + 1) / sampleRows);
  const [found = 0] = await countsOf(
    sides,
    `select count(*) from (from ${smaller.comparable} where position % ${step} = 0) a
     semi join ${larger.comparable} b on ${sameIn(key)}`,
  );
  return 2 * found >= Math.ceil(smaller.rows / step);
}
