/** Turns filters into a condition. A value is compared in its column's type, or else as its text. */
import type { CopyColumn, TableCopy } from "../../../common/model/table-copy.ts";
import type { Filter } from "../../../common/model/table-view.ts";
import { refusal } from "../../../common/protocol/problem-error.ts";
import type { Database, Parameters } from "./database.ts";
import { fixedOffset, isFloat, nanosecondsIn, textOf } from "./sql.ts";

const expectations = {
  number: "a number",
  time: "a date or a time, such as 2024-01-31 12:00",
  duration: "a duration, such as 2 days 03:00:00",
  boolean: "a truth value, true or false",
};

export function columnAt(copy: TableCopy, position: number): CopyColumn {
  const column = copy.columns[position];
  if (column) return column;
  throw refusal("unknown-column", { asset: copy.asset, column: `number ${position + 1}` });
}

export async function conditionOf(
  database: Database,
  copy: TableCopy,
  filters: Filter[],
  parameters: Parameters,
): Promise<string> {
  async function passes({ test, value }: Filter, position: number): Promise<string> {
    const [column, name] = [columnAt(copy, position), `c${position}`];
    const text = textOf(column, name, parameters);
    const given = parameters.add(value);
    const isMissing = `(${name} is null${isFloat(column) ? ` or isnan(${name})` : ""})`;
    if (test === "null") return isMissing;
    if (test === "not null") return `not ${isMissing}`;
    if (test === "contains" && !mayContain(column, value)) return "false";
    if (test === "contains") return `contains(lower(${text}), lower(${given}))`;
    if (test === "lacks") return `contains(lower(${text}), lower(${given})) is not true`;

    const operator = test === "!=" ? "is distinct from" : test;
    if (column.kind === "text" || column.kind === "other") return `${text} ${operator} ${given}`;
    const [left, right] = operands(column, name, value, parameters);
    const [isValid] = await database.row<[boolean]>(`select ${right} is not null`, parameters);
    if (!isValid) {
      const facts = { column: column.name, value: JSON.stringify(value) };
      throw refusal("filter-invalid", { ...facts, expected: expectations[column.kind] });
    }
    // DuckDB takes NaN for the greatest number.
    const isOrdered = isFloat(column) && test.startsWith(">") ? ` and not isnan(${name})` : "";
    return `${left} ${operator} ${right}${isOrdered}`;
  }

  const conditions = ["true"];
  for (const filter of filters) {
    const positions = filter.column === undefined ? [...copy.columns.keys()] : [filter.column];
    const each = await Promise.all(positions.map((position) => passes(filter, position)));
    conditions.push(`(${each.map((it) => `(${it})`).join(" or ") || "false"})`);
  }
  return conditions.join(" and ");
}

/** Printing every number and time is most of the cost of a search, and is useless for a word. */
function mayContain({ kind, stored }: CopyColumn, value: string): boolean {
  if (kind !== "number" && kind !== "time") return true;
  if (stored.includes("INT")) return /^-?\d*$/.test(value);
  const digits = kind === "number" ? /^[-+]?\d*\.?\d*(e[-+]?\d*)?$/i : /^[-+.:\d ]*$|[()]/;
  return digits.test(value) || "nan -infinity bc".includes(value.toLowerCase());
}

/** The second is null if the value is not of that kind. */
function operands(
  column: CopyColumn,
  name: string,
  value: string,
  parameters: Parameters,
): [string, string] {
  const as = (type: string, text = value): string => `try_cast(${parameters.add(text)} as ${type})`;
  if (column.unit) {
    const sign = value.trim().startsWith("-") ? -1 : 1;
    const size = `epoch_us(${as("INTERVAL", value.trim().replace(/^-/, ""))})::HUGEINT`;
    return [`(${name}::HUGEINT * ${nanosecondsIn[column.unit]} // 1000)`, `(${sign} * ${size})`];
  }
  if (column.kind === "number" && !isFloat(column)) {
    // A cast to the column's own type would round 1.5 to 2.
    const [, digits, fraction = ""] = /^\s*[-+]?(\d*)(?:\.(\d*))?\s*$/.exec(value) ?? [];
    const scale = Number(/,(\d+)\)/.exec(column.stored)?.[1] ?? 0);
    if (digits === undefined || digits.length + Math.max(scale, fraction.length) > 38)
      return [name, as("DOUBLE")];
    return [name, as(`DECIMAL(38,${Math.max(scale, fraction.length)})`)];
  }
  if (column.zone !== undefined && !/:\d\d(\.\d+)?\s*(Z|[-+][\d:]+)$/.test(value.trim())) {
    const offset = fixedOffset(column.zone);
    const zone = offset === undefined ? parameters.add(column.zone) : "'UTC'";
    return [name, `timezone(${zone}, ${as("TIMESTAMP")} - to_minutes(${offset ?? 0}))`];
  }
  // The name of any type that gets here is DuckDB's own.
  return [name, as(column.stored === "DATE" ? "TIMESTAMP" : column.stored)];
}
