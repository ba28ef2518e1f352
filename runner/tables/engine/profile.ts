/** Sums up one column: its nulls, distinct values, range and histogram. All counts are exact. */
import type { Bar, ColumnProfile, ProfileRequest } from "../../../common/model/table-view.ts";
import type { WithCopy } from "../contract.ts";
import { Parameters, type Database } from "./database.ts";
import { columnAt, conditionOf } from "./filters.ts";
import { isFloat, relationOf, textOf } from "./sql.ts";

const mostBars = { ranges: 20, values: 10 };
const longestLabel = 1_000;

type Text = string | null;

export async function profile(
  database: Database,
  { copy, column: position, filters = [] }: WithCopy<ProfileRequest>,
): Promise<ColumnProfile> {
  const column = columnAt(copy, position);
  const parameters = new Parameters();
  const condition = await conditionOf(database, copy, filters, parameters);
  const all = `(select c${position} as cell from ${relationOf(copy)} where ${condition})`;
  const isNan = isFloat(column) ? "isnan(cell)" : "false";
  const value = isFloat(column) ? "if(isnan(cell), null, cell)" : "cell";
  const text = (of: string): string => `left(${textOf(column, of, parameters)}, ${longestLabel})`;
  const isOrdered = ["number", "time", "duration"].includes(column.kind);
  const measure = !isOrdered ? "0" : column.kind === "time" ? "epoch(cell)" : "cell::DOUBLE";
  const finite = `if(isfinite(${measure}), ${measure}, null)`;

  const [rows, filled, nans, distinct, min, max, mean, low, high] = await database.row<
    [bigint, bigint, bigint, bigint, Text, Text, number | null, number | null, number | null]
  >(
    `select rows, filled, nans, different, ${text("least")}, ${text("greatest")}, mean, low, high
     from (select count(*) as rows, count(cell) as filled, count(*) filter (${isNan}) as nans,
       count(distinct ${value}) as different, min(${value}) as least, max(${value}) as greatest,
       avg(${finite}) as mean, min(${finite}) as low, max(${finite}) as high from ${all})`,
    parameters,
  );

  async function ranges(from: number, to: number): Promise<Bar[]> {
    // With more bars than whole numbers, some would be empty for no reason in the data.
    const isWhole = column.stored.includes("INT");
    const span = to - from + (isWhole ? 1 : 0);
    const step = isWhole ? Math.ceil(span / mostBars.ranges) : span / mostBars.ranges;
    const count = isWhole ? Math.ceil(span / step) : mostBars.ranges;
    const found = await database.query<[number, string, string, bigint]>(
      `select bar, ${text("least")}, ${text("greatest")}, size from (
         select least(${count - 1}, floor((${measure} - '${from}'::DOUBLE) / '${step}'::DOUBLE)) as bar,
           min(cell) as least, max(cell) as greatest, count(*) as size
         from ${all} where cell is not null and isfinite(${measure}) group by bar)`,
      parameters,
    );
    return Array.from({ length: count }, (_, bar) => {
      const [, least = "", greatest = "", size = 0] = found.find(([it]) => it === bar) ?? [];
      return { from: least, to: greatest, count: Number(size) };
    });
  }

  async function values(): Promise<Bar[]> {
    const isFew = isOrdered && distinct <= mostBars.values;
    const order = isFew ? "cell" : "size desc, cell";
    // Where each value occurs once, there is no need to count them.
    const counted =
      distinct === filled
        ? `select cell, 1::BIGINT as size from ${all} where ${value} is not null`
        : `select cell, count(*) as size from ${all} where ${value} is not null group by cell`;
    const found = await database.query<[string, bigint]>(
      `select ${text("cell")}, size from (${counted} order by ${order} limit ${mostBars.values})
       order by ${order}`,
      parameters,
    );
    return found.map(([from, size]) => ({
      from,
      count: Number(size),
      isCut: from.length >= longestLabel || undefined,
    }));
  }

  const hasRange = low !== null && high !== null && high > low && Number.isFinite(high - low);
  return {
    rows: Number(rows),
    nulls: Number(rows - filled),
    nans: Number(nans),
    distinct: Number(distinct),
    min: min ?? undefined,
    max: max ?? undefined,
    mean: column.kind === "number" && Number.isFinite(mean) ? (mean ?? undefined) : undefined,
    histogram:
      hasRange && distinct > mostBars.values
        ? { kind: "ranges", bars: await ranges(low, high) }
        : { kind: "values", bars: await values() },
  };
}
