/** How SQL speaks of a copy. None of the user's names appears in it. */
import { CopyId, type CopyColumn } from "../../../common/model/table-copy.ts";
import type { Parameters } from "./database.ts";

/** Relative, since the folders above may have characters that DuckDB takes for a pattern. */
export function fileOf(id: string, name = "table.parquet"): string {
  return `${CopyId.parse(id)}/${name}`;
}

export function storedNames(count: number, prefix = "c"): string[] {
  return Array.from({ length: count }, (_, position) => `${prefix}${position}`);
}

/** A subquery with the columns `c0`, `c1` and so on, and `position`, the row's place from 0. */
export function relationOf(
  { id, columns }: { id: string; columns: { length: number } },
  prefix?: string,
): string {
  if (columns.length === 0) return "(select 0::BIGINT as position where false)";
  const names = storedNames(columns.length, prefix).join(", ");
  return `(select ${names}, file_row_number as position from '${fileOf(id)}' as stored(${names}))`;
}

export function isFloat({ stored }: CopyColumn): boolean {
  return stored === "DOUBLE" || stored === "FLOAT";
}

export const nanosecondsIn = { s: 1e9, ms: 1e6, us: 1e3, ns: 1 };

/** The text that the user sees for `value`, an expression of that column's type. */
export function textOf(column: CopyColumn, value: string, parameters: Parameters): string {
  if (isFloat(column)) return `if(isnan(${value}), 'NaN', ${value}::VARCHAR)`;
  if (column.unit) return durationText(`(${value}::HUGEINT * ${nanosecondsIn[column.unit]})`);
  if (column.zone === undefined) return `${value}::VARCHAR`;
  const minutes = offsetMinutes(column.zone, value, parameters);
  const seconds = `date_trunc('second', timezone('UTC', ${value}::TIMESTAMPTZ))`;
  return `((${seconds} + to_minutes(${minutes}))::VARCHAR
    || regexp_extract(${value}::VARCHAR, '\\.\\d+')
    || printf('%s%02d:%02d', if(${minutes} < 0, '-', '+'), abs(${minutes}) // 60, abs(${minutes}) % 60))`;
}

export function fixedOffset(zone: string): number | undefined {
  const [, sign, hours, minutes] = /^([-+])(\d\d):(\d\d)$/.exec(zone) ?? [];
  return sign ? (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) : undefined;
}

function offsetMinutes(zone: string, value: string, parameters: Parameters): string {
  const fixed = fixedOffset(zone);
  if (fixed !== undefined) return `(${fixed})`;
  const clock = (name: string): string => `timezone(${name}, ${value}::TIMESTAMPTZ)`;
  return `date_sub('minute', ${clock("'UTC'")}, ${clock(parameters.add(zone))})`;
}

/** Such as `-2 days 03:00:00.5`. */
function durationText(nanoseconds: string): string {
  const size = `abs(${nanoseconds})`;
  const part = (unit: number, limit: number): string => `(${size} // ${unit} % ${limit})::BIGINT`;
  const day = 86_400e9;
  return `(if(${nanoseconds} < 0, '-', '')
    || if(${size} < ${day}, '', (${size} // ${day}) || if(${size} < ${2 * day}, ' day ', ' days '))
    || printf('%02d:%02d:%02d', ${part(3_600e9, 24)}, ${part(60e9, 60)}, ${part(1e9, 60)})
    || rtrim(rtrim(printf('.%09d', ${part(1, 1e9)}), '0'), '.'))`;
}
