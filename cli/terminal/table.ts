import { stripVTControlCharacters } from "node:util";

/** Columns padded with spaces, so that a table reads the same in a terminal and in a pipe. */
export function formatTable(heading: string[], rows: string[][]): string {
  const width = (cell = ""): number => stripVTControlCharacters(cell).length;
  const table = [heading, ...rows];
  const widths = heading.map((_, column) =>
    table.reduce((widest, row) => Math.max(widest, width(row[column])), 0),
  );
  const pad = (cell: string, column: number): string =>
    cell + " ".repeat((widths[column] ?? 0) - width(cell));
  return table.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}
