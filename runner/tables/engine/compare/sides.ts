/** The old and the new copy, as SQL. Columns go by their places there, and are paired by name. */
import { HUGEINT, type DuckDBType } from "@duckdb/node-api";
import { comparedColumns } from "../../../../common/model/comparison.ts";
import type { CopyColumn, TableCopy } from "../../../../common/model/table-copy.ts";
import type { CopyPair } from "../../contract.ts";
import type { Database } from "../database.ts";
import { fileOf, isFloat, nanosecondsIn, relationOf } from "../sql.ts";
import { comparable, type Typed } from "./comparable.ts";

export const sideNames = ["before", "after"] as const;
export type SideName = (typeof sideNames)[number];

export interface SideColumn extends Typed {
  described: CopyColumn;
  /** Among the columns of its copy. */
  place: number;
}

export interface Column extends Partial<Record<SideName, SideColumn>> {
  name: string;
}

export interface SharedColumn extends Required<Column> {
  /** Its name in both `comparable` relations. */
  id: string;
  /** What it is there, in terms of each side's `stored`. */
  values: Record<SideName, string>;
}

export interface Side {
  rows: number;
  /** Empty before a first build. */
  file: string;
  /** Every column as it is stored, under a name that the other side lacks, and the row's `position`. */
  stored: string;
  /** The shared columns in a form that compares with the other side's, and `position`. */
  comparable: string;
}

export interface Sides extends Record<SideName, Side> {
  database: Database;
  asset: string;
  /** In the new table's order, with the removed ones last. */
  columns: Column[];
  shared: SharedColumn[];
}

export async function openSides(database: Database, copies: CopyPair): Promise<Sides> {
  const before = await columnsOf(database, "before", copies.before);
  const after = await columnsOf(database, "after", copies.after);
  const columns = [...new Set([...after.keys(), ...before.keys()])].map((name) =>
    withMissingAsNull({ name, before: before.get(name), after: after.get(name) }),
  );
  const valueOf = (own: SideColumn, other: SideColumn): string =>
    comparable(inOneUnit(own), inOneUnit(other).type);
  const shared = columns.flatMap(({ name, before, after }, at) => {
    if (!before || !after) return [];
    const values = { before: valueOf(before, after), after: valueOf(after, before) };
    return { name, before, after, id: `v${at}`, values };
  });
  const side = (own: SideName): Side => {
    const stored = relationOf(copies[own] ?? { id: "", columns: [] }, own);
    const values = shared.map((it) => `${it.values[own]} as ${it.id}`);
    const selected = ["position", ...values].join(", ");
    return {
      rows: copies[own]?.rows ?? 0,
      file: copies[own] ? fileOf(copies[own].id) : "",
      stored,
      comparable: `(select ${selected} from ${stored})`,
    };
  };
  return {
    database,
    asset: copies.after.asset,
    columns,
    shared,
    before: side("before"),
    after: side("after"),
  };
}

async function columnsOf(
  database: Database,
  side: SideName,
  copy?: TableCopy,
): Promise<Map<string, SideColumn>> {
  if (!copy) return new Map();
  const types = await database.typesOf(relationOf(copy));
  return new Map(
    [...comparedColumns(copy.columns)].map(([name, at]) => [
      name,
      {
        sql: `${side}${at}`,
        place: at,
        type: types[at] as DuckDBType,
        described: copy.columns[at] as CopyColumn,
      },
    ]),
  );
}

/** NumPy's floats have no null, so pandas writes NaN for a missing value. Polars and Arrow have both. */
function withMissingAsNull(column: Column): Column {
  const { name, before, after } = column;
  if (![before, after].some((side) => /^float\d+$/.test(side?.described.type ?? ""))) return column;
  const mended = (side?: SideColumn): SideColumn | undefined =>
    side && isFloat(side.described) ? { ...side, sql: `nullif(${side.sql}, 'nan')` } : side;
  return { name, before: mended(before), after: mended(after) };
}

function inOneUnit({ sql, type, described: { unit } }: SideColumn): Typed {
  return unit
    ? { sql: `(${sql}::hugeint * ${nanosecondsIn[unit]})`, type: HUGEINT }
    : { sql, type };
}

/** For a query that gives one row of counts. */
export async function countsOf({ database }: Sides, sql: string): Promise<number[]> {
  return (await database.row(sql)).map(Number);
}

export function idsOf(columns: SharedColumn[], separator = ", "): string {
  return columns.map(({ id }) => id).join(separator);
}

/** Joins the relations `a` and `b`. Here a null equals a null. */
export function sameIn(columns: SharedColumn[]): string {
  return columns.map(({ id }) => `a.${id} is not distinct from b.${id}`).join(" and ");
}
