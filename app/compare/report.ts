/** A comparison with its details read, for a front end that answers once and cannot page. */
import {
  columnChanges,
  isCompared,
  rowKinds,
  type ColumnShift,
  type TableDifference,
  type ComparedValue,
  type Comparison,
  type DifferingRow,
  type RowCounts,
  type RowKind,
  type ValueComparison,
} from "../../common/model/comparison.ts";
import { differs, lineSigns } from "../../common/model/comparison-words.ts";
import {
  maxRowsPerPage,
  type ComparisonReads,
  type KeyedValue,
} from "../../common/protocol/comparisons.ts";
import { ProblemError, valueOf } from "../../common/protocol/problem-error.ts";

export interface ValueReport {
  value: ValueComparison;
  shifts: ColumnShift[];
  /** The first ones of each kind. */
  rows: Record<RowKind, DifferingRow[]>;
  /** What could not be done as it was asked for. */
  notices: string[];
}

export interface ReportOptions {
  /** How many rows of each kind, and after how many. */
  rows: number;
  offset?: number;
  /** In place of each table's own, where the table has these columns. */
  key?: string[];
  isWanted?: (value: ValueComparison) => boolean;
}

export async function readReport(
  calls: ComparisonReads,
  { id, values }: Comparison,
  options: ReportOptions,
): Promise<ValueReport[]> {
  const reports: ValueReport[] = [];
  for (const [place, first] of values.entries()) {
    if (options.isWanted?.(first) === false) continue;
    const value =
      options.key && first.kind === "table"
        ? valueOf(await calls.compareByKey({ id, place, key: options.key }))
        : first;
    const rows = { changed: [], added: [], removed: [] };
    const report: ValueReport = { value, shifts: [], rows, notices: [] };
    reports.push(report);
    if (value.kind !== "table" || value.isFirst) continue;
    if (value.keyProblem) report.notices.push(`${value.keyProblem} Its key was guessed.`);
    if (!differs(value)) continue;
    try {
      Object.assign(
        report,
        await readDetails(calls, { id, place, key: value.key }, value, options),
      );
    } catch (error) {
      if (!(error instanceof ProblemError)) throw error;
      // The counts outlast the copies.
      report.notices.push(error.message);
    }
  }
  return reports;
}

async function readDetails(
  calls: ComparisonReads,
  address: KeyedValue,
  table: TableDifference,
  { offset: first = 0, rows: most }: ReportOptions,
): Promise<Pick<ValueReport, "shifts" | "rows">> {
  const rows: ValueReport["rows"] = { changed: [], added: [], removed: [] };
  for (const kind of rowKinds) {
    const end = Math.min(table.rows[kind], first + most);
    for (let offset = first; offset < end; offset += maxRowsPerPage) {
      const limit = Math.min(maxRowsPerPage, end - offset);
      rows[kind].push(...valueOf(await calls.differingRows({ ...address, kind, offset, limit })));
    }
  }
  return { rows, shifts: valueOf(await calls.columnShifts(address)) };
}

type Cells = Record<string, string | null>;

export interface ComparisonJson {
  asset: string;
  partition?: string;
  key: string[];
  rows: RowCounts;
  columns: ReturnType<typeof columnChanges>;
  firstBuild: boolean;
  notices: string[];
  keyRepeats?: boolean;
  changedCells?: Record<string, number>;
  shifts?: ColumnShift[];
  examples?: { changed: { key: Cells; before: Cells; after: Cells }[] } & Record<
    "added" | "removed",
    Cells[]
  >;
  diff?: string;
}

export interface UncomparedJson extends ComparedValue {
  /** `not-built` if the run left it as it was. */
  state: "not-built" | "not-compared";
  reason: string;
}

export function uncomparedAsJson(reports: ValueReport[]): UncomparedJson[] {
  return reports.flatMap(({ value }) => {
    if (isCompared(value)) return [];
    const { asset, partition, kind: state } = value;
    const reason = value.kind === "not-built" ? "The run did not rebuild it." : value.reason;
    return { asset, partition, state, reason };
  });
}

/** What was not compared has no counts and is left out, since zeros would read as "no difference". */
export function reportAsJson(reports: ValueReport[]): ComparisonJson[] {
  return reports.flatMap(({ value, shifts, rows, notices }): ComparisonJson[] => {
    if (!isCompared(value)) return [];
    const { asset, partition, isFirst: firstBuild } = value;
    const [key, columns] = value.kind === "table" ? [value.key, value.columns] : [[], []];
    const counts = { key, rows: value.rows, columns: columnChanges(columns) };
    const common = { asset, partition, ...counts, firstBuild, notices };
    if (value.kind === "text") {
      const diff = value.lines.map(({ kind, text }) => lineSigns[kind] + text).join("\n");
      return [{ ...common, diff }];
    }
    const cells = (row: DifferingRow, side: "before" | "after", only?: number[]): Cells =>
      Object.fromEntries(
        columns.flatMap((column, place) =>
          column[side] !== undefined && (only?.includes(place) ?? true)
            ? [[column.name, row[side]?.[place] ?? null]]
            : [],
        ),
      );
    const keyPlaces = key.map((name) => columns.findIndex((column) => column.name === name));
    const examples = {
      changed: rows.changed.map((row) => ({
        key: cells(row, "after", keyPlaces),
        before: cells(row, "before", row.changed),
        after: cells(row, "after", row.changed),
      })),
      added: rows.added.map((row) => cells(row, "after")),
      removed: rows.removed.map((row) => cells(row, "before")),
    };
    const changedCells = Object.fromEntries(
      columns.flatMap(({ name, changed }) => (changed > 0 ? [[name, changed]] : [])),
    );
    return [{ ...common, keyRepeats: value.keyRepeats, changedCells, shifts, examples }];
  });
}
