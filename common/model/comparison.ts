/** What a run did to the data of its assets. */
import type { AssetKey } from "./asset-key.ts";
import type { Branded } from "./brand.ts";
import type { RunId, RunSpec, RunState } from "./run.ts";
import type { Cell, ColumnKind, NamedColumn } from "./table-copy.ts";

export type ComparisonId = Branded<"ComparisonId">;

export interface RowCounts {
  before: number;
  after: number;
  added: number;
  removed: number;
  changed: number;
}

export const rowKinds = ["changed", "added", "removed"] as const;
export type RowKind = (typeof rowKinds)[number];

/** A column of either table. The side that lacks it has no type. */
export interface ComparedColumn {
  name: string;
  before?: string;
  after?: string;
  kind: ColumnKind;
  /** In how many of the changed rows its cell differs. */
  changed: number;
}

export interface TableDifference {
  /** Empty if the rows were compared as a multiset. */
  key: string[];
  /** Only a key that the user chose can repeat. */
  keyRepeats: boolean;
  /** Why the key that was asked for could not be used, so that this one was guessed. */
  keyProblem?: string;
  rows: RowCounts;
  /** In the new table's order, with the removed ones last. */
  columns: ComparedColumn[];
}

export interface Spread {
  nulls: number;
  distinct: number;
  /** For numbers and times, unless all are null or NaN. */
  min?: string;
  max?: string;
}

/** A column that only one table has, or whose spread is not what it was. */
export interface ColumnShift {
  name: string;
  before?: Spread;
  after?: Spread;
}

/** Cells are in the order of the difference's `columns`, and null also where a side lacks one. */
export interface DifferingRow {
  before?: Cell[];
  after?: Cell[];
  /** The places of the cells that differ. */
  changed: number[];
}

export interface TextLine {
  kind: "same" | "added" | "removed" | "gap";
  text: string;
}

export interface TextDifference {
  /** Lines are counted as rows. */
  rows: RowCounts;
  lines: TextLine[];
  /** How many more lines the diff has. */
  omitted: number;
}

export interface ComparedValue {
  asset: AssetKey;
  /** Absent also where one table holds all partitions. */
  partition?: string;
}

export type Difference =
  ({ kind: "table" } & TableDifference) | ({ kind: "text" } & TextDifference);

/** A first build is compared with nothing, so all of it counts as added. */
export type ValueDifference = ComparedValue & Difference & { isFirst: boolean };

export type ValueComparison =
  | ValueDifference
  | (ComparedValue & { kind: "not-built" })
  | (ComparedValue & { kind: "not-compared"; reason: string });

export interface Comparison {
  id: ComparisonId;
  spec: RunSpec;
  at: number;
  run: { id: RunId; state: RunState };
  /** Upstream first. */
  values: ValueComparison[];
}

export function isCompared(value: ValueComparison): value is ValueDifference {
  return value.kind === "table" || value.kind === "text";
}

export function columnChanges(
  columns: ComparedColumn[],
): Record<"added" | "removed" | "retyped", string[]> {
  const named = (holds: (column: ComparedColumn) => boolean): string[] =>
    columns.filter(holds).map(({ name }) => name);
  return {
    added: named(({ before }) => before === undefined),
    removed: named(({ after }) => after === undefined),
    retyped: named((column) => isShared(column) && column.before !== column.after),
  };
}

/** dlt draws these anew for each load, so they would mark every row as changed. */
const loadMarks = /^_dlt_(id|load_id|parent_id|root_id)$/;

/** What `to_csv` and `to_parquet` make of an unnamed pandas index of integers. */
function holdsRowNumbers({ name, type }: NamedColumn, place: number, all: NamedColumn[]): boolean {
  const isUnnamed = name === "__index_level_0__" || (name === "" && place === 0);
  const hasMoreLevels =
    name === "" ? all[1]?.name === "" : all.some((it) => it.name === "__index_level_1__");
  return isUnnamed && type === "BIGINT" && all.length > 1 && !hasMoreLevels;
}

/** Each compared column's place, by the name that pairs it. A table's second "a" is "a (2)". */
export function comparedColumns(columns: NamedColumn[]): Map<string, number> {
  const places = new Map<string, number>();
  for (const [place, column] of columns.entries()) {
    const { name } = column;
    let free = name;
    for (let count = 2; places.has(free); count++) free = `${name} (${count})`;
    if (!loadMarks.test(name) && !holdsRowNumbers(column, place, columns)) places.set(free, place);
  }
  return places;
}

export function isShared({ before, after }: ComparedColumn): boolean {
  return before !== undefined && after !== undefined;
}

export type PlacedColumn = ComparedColumn & { place: number };

/** The key's columns come first. Of a changed row, only what has changed follows, unless `isWhole`. */
export function columnsToShow(
  table: TableDifference,
  kind: RowKind,
  isWhole = false,
): PlacedColumn[] {
  const columns = table.columns.map((column, place) => ({ ...column, place }));
  const isShown = ({ before, after, changed }: ComparedColumn): boolean =>
    kind === "changed" ? isWhole || changed > 0 : (kind === "added" ? after : before) !== undefined;
  const key = columns.filter(({ name }) => table.key.includes(name));
  return [...new Set([...key, ...columns.filter(isShown)])];
}

/** The old and the new cell where they differ, and otherwise the one that there is. */
export function cellsOf(row: DifferingRow, { after, place }: PlacedColumn): Cell[] {
  const [old = null, current = null] = [row.before?.[place], row.after?.[place]];
  if (row.changed.includes(place)) return [old, current];
  return [row.after && after !== undefined ? current : old];
}
