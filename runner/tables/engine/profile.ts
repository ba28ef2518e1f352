/** Sums up one column: its nulls, distinct values, range and histogram. All counts are exact. */
import type { Bar, ColumnProfile, ProfileRequest } from "../../../common/model/table-view.ts";
import type { WithCopy } from "../contract.ts";
import { Parameters, type Database } from "./database.ts";
import { columnAt, conditionOf } from "./filters.ts";
import { isFloat, relationOf, textOf } from "./sql.ts";

const mostBars = { ranges: 20, values: 10 };
const longestLabel = 1_000;

type Text = string | null;

/** `barOf` is an expression of `cell`. */
interface Binning {
  count: number;
  barOf: string;
}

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

  async function ranges({ count, barOf }: Binning): Promise<Bar[]> {
    const found = await database.query<[number, string, string, bigint]>(
      `select bar, ${text("least")}, ${text("greatest")}, size from (
         select (${barOf})::INTEGER as bar, min(cell) as least, max(cell) as greatest, count(*) as size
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

  const isWhole = column.kind === "number" && /INT|,0\)/.test(column.stored);
  const binning =
    distinct > mostBars.values && (isWhole ? wholeBins(min, max) : floatBins(measure, low, high));
  return {
    rows: Number(rows),
    nulls: Number(rows - filled),
    nans: Number(nans),
    distinct: Number(distinct),
    min: min ?? undefined,
    max: max ?? undefined,
    mean: column.kind === "number" && Number.isFinite(mean) ? (mean ?? undefined) : undefined,
    histogram: binning
      ? { kind: "ranges", bars: await ranges(binning) }
      : { kind: "values", bars: await values() },
  };
}

/** Each bar spans equally many integers, also of those that a float cannot tell apart. */
function wholeBins(min: Text, max: Text): Binning | undefined {
  const [least, most] = [BigInt(min ?? 0), BigInt(mostBars.ranges)];
  const span = BigInt(max ?? 0) - least + 1n;
  if (span >= 2n ** 127n) return undefined;
  const step = (span + most - 1n) / most;
  const barOf = `(cell::HUGEINT - '${least}'::HUGEINT) // '${step}'::HUGEINT`;
  return { count: Number((span + step - 1n) / step), barOf };
}

function floatBins(measure: string, low: number | null, high: number | null): Binning | undefined {
  const count = mostBars.ranges;
  const step = ((high ?? 0) - (low ?? 0)) / count;
  if (!(step > 0 && step < Infinity)) return undefined;
  const barOf = `least(${count - 1}, floor((${measure} - '${low ?? 0}'::DOUBLE) / '${step}'::DOUBLE))`;
  return { count, barOf };
}
