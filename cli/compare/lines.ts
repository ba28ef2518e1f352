/** A comparison as a terminal shows it. */
import type { ValueReport } from "../../app/compare/report.ts";
import { visibleLine, visibleLines } from "../../common/model/cell-text.ts";
import {
  columnHeadings,
  columnLines,
  describeSize,
  describeValue,
  differs,
  fromFirstDifference,
  keyWords,
  lineSigns,
  valueName,
} from "../../common/model/comparison-words.ts";
import {
  cellsOf,
  isCompared,
  columnsToShow,
  rowKinds,
  type DifferingRow,
  type RowKind,
  type TableDifference,
  type TextDifference,
  type ValueComparison,
} from "../../common/model/comparison.ts";
import { counted } from "../../common/model/counted.ts";
import type { Cell } from "../../common/model/table-copy.ts";
import { colors } from "../terminal/colors.ts";
import { formatTable } from "../terminal/table.ts";

const maxCellLetters = 40;
const textLinesPerRow = 10;

export function headline(value: ValueComparison): string {
  const reason = value.kind === "not-compared" ? `. ${value.reason}` : "";
  return `${colors.bold(visibleLine(valueName(value)))}: ${visibleLine(describeValue(value) + reason)}`;
}

export function valueLines(report: ValueReport, rows: number): string[] {
  const { value, notices } = report;
  const details = notices.map(visibleLine);
  if (isCompared(value) && differs(value) && !value.isFirst) {
    const lines =
      value.kind === "table" ? tableLines(value, report) : textLines(value, rows * textLinesPerRow);
    details.push(...lines);
  }
  const indented = details.map((line) => line && `  ${line}`);
  return [headline(value), ...indented, ...(details.length > 0 ? [""] : [])];
}

function tableLines(table: TableDifference, { rows, shifts }: ValueReport): string[] {
  const { key, keyRepeats } = table;
  const keyed = `Key: ${visibleLine(key.join(", "))}.${keyRepeats ? ` ${keyWords.repeats}` : ""}`;
  const columns = columnLines(table, shifts).map(({ cells }) => cells.map(visibleLine));
  return [
    `${describeSize(table)}. ${key.length > 0 ? keyed : keyWords.none}`,
    ...(columns.length > 0 ? ["", ...formatTable(columnHeadings, columns).split("\n")] : []),
    ...rowKinds.flatMap((kind) => rowLines(table, kind, rows[kind])),
  ];
}

const marks: Record<RowKind, string> = {
  changed: colors.yellow("~"),
  added: colors.green("+"),
  removed: colors.red("-"),
};

function rowLines(table: TableDifference, kind: RowKind, rows: DifferingRow[]): string[] {
  if (rows.length === 0) return [];
  const columns = columnsToShow(table, kind);
  const heading = columns.map(({ name }) => visibleLine(name));
  const cells = rows.map((row) => columns.map((it) => cellText(cellsOf(row, it))));
  const more = table.rows[kind] - rows.length;
  return [
    "",
    ...formatTable(
      ["", ...heading],
      cells.map((row) => [marks[kind], ...row]),
    ).split("\n"),
    ...(more > 0 ? [colors.dim(`… and ${counted(more, `more ${kind} row`)}`)] : []),
  ];
}

function cellText(cells: Cell[]): string {
  const [one = "", other] = fromFirstDifference(cells, maxCellLetters).map((cell) =>
    cell === "" || cell === "null" ? `"${cell}"` : visibleLine(cell ?? "null"),
  );
  return other === undefined ? one : `${colors.red(one)} → ${colors.green(other)}`;
}

function textLines({ lines, omitted }: TextDifference, limit: number): string[] {
  const paints = { added: colors.green, removed: colors.red, same: String, gap: colors.dim };
  const more = omitted + Math.max(0, lines.length - limit);
  return [
    ...lines
      .slice(0, limit)
      .map(({ kind, text }) => paints[kind](`${lineSigns[kind]} ${visibleLines(text)}`.trimEnd())),
    ...(more > 0 ? [colors.dim(`… and ${counted(more, "more line")}`)] : []),
  ];
}
