/**
 * Pairs the rows of two tables by reading them side by side, which needs no hash table of either.
 * The key must be unique. Two rows that meet with equal keys are then a pair, and all others are joined.
 */
import { availableParallelism } from "node:os";
import { storedAlike } from "./equal-bytes.ts";
import { differences } from "./match-rows.ts";
import { idsOf, sameIn, type SharedColumn, type SideName, type Sides } from "./sides.ts";

// DuckDB reads side by side on one thread. Node has four for queries, and the pages need one.
const maxSlices = 3;
// Fewer rows are not worth another thread, nor a look at their bytes.
const minSliceRows = 100_000;

/** Makes the same table as `matchByUniqueKey`. A new row meets the old one that lies `shift` further. */
export async function matchInOrder(
  sides: Sides,
  table: string,
  key: SharedColumn[],
  shift: number,
): Promise<void> {
  const { database, before, after } = sides;
  const [start, end] = [Math.max(0, -shift), Math.min(after.rows, before.rows - shift)];
  const flags = sides.shared.map(({ id }) => `${id} boolean`).join(", ");
  await database.query(`create table ${table} (before bigint, after bigint, ${flags})`);
  const alike = shift === 0 && end >= minSliceRows ? await storedAlike(sides) : new Set();
  const differing = sides.shared.map((column) =>
    alike.has(column)
      ? "false"
      : `(${column.values.before}) is distinct from (${column.values.after})`,
  );
  const slices = Math.min(
    maxSlices,
    availableParallelism(),
    Math.ceil((end - start) / minSliceRows),
  );
  const edge = (slice: number): number => start + Math.floor(((end - start) * slice) / slices);
  await Promise.all(
    Array.from({ length: slices }, (_, at) =>
      database.query(
        `insert into ${table} ${sideBySide(sides, differing, shift, edge(at), edge(at + 1))}`,
      ),
    ),
  );

  const strangers = `${table} where ${idsOf(key, " or ")}`;
  const [hasStrangers] = await database.row<[boolean]>(`select count(*) > 0 from ${strangers}`);
  if (!hasStrangers && end - start === Math.max(before.rows, after.rows)) return;
  const restOf = (name: SideName, offset: number): string => {
    // One scan for each, since DuckDB skips rows only for a plain range.
    const scans = [
      `position < ${start + offset}`,
      `position >= ${end + offset}`,
      ...(hasStrangers ? [`position in (select ${name} from ${strangers})`] : []),
    ].map((condition) => `from ${sides[name].comparable} where ${condition}`);
    return `(${scans.join(" union all ")})`;
  };
  const rest = differences(sides, key, restOf("before", shift), restOf("after", 0), sameIn(key));
  await database.query(`insert into ${table} ${rest}`);
  await database.query(`delete from ${strangers}`);
}

/** Values are made comparable after the join, or DuckDB would hold one side in memory. */
function sideBySide(
  { before, after }: Sides,
  flags: string[],
  shift: number,
  from: number,
  to: number,
): string {
  const slice = (stored: string, offset: number): string =>
    `(from ${stored} where position >= ${from + offset} and position < ${to + offset})`;
  return `
    select a.position, b.position, ${flags.join(", ")}
    from ${slice(before.stored, shift)} a positional join ${slice(after.stored, 0)} b
    where ${flags.join(" or ")}`;
}
