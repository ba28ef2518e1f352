/** How a cell is shown on one line, and how it is handed to a spreadsheet. */
import type { Cell, ColumnKind } from "./table-copy.ts";

/** Control characters, and those that hide or reorder the text around them. */
const unseen = /[\p{Cc}\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff]/gu;
const signs: Record<string, string | undefined> = { "\n": "↵", "\t": "⇥", "\x7f": "␡" };

function signOf(character: string): string {
  const code = character.charCodeAt(0);
  const picture = code < 32 ? String.fromCharCode(0x2400 + code) : undefined;
  return signs[character] ?? picture ?? `\\u${code.toString(16).padStart(4, "0")}`;
}

/** Every character can be seen, and none acts on a terminal or on its neighbours. */
export function visibleLine(text: string): string {
  const [start, end] = [text.search(/[^ ]|$/), text.replaceAll(/(?<! ) +$/g, "").length];
  const inner = text.slice(start, Math.max(start, end)).replaceAll(unseen, signOf);
  return "·".repeat(start) + inner + "·".repeat(text.length - Math.max(start, end));
}

/** As `visibleLine`, but line breaks, tabs and spaces stay. */
export function visibleLines(text: string): string {
  return text.replaceAll(unseen, (it) => (it === "\n" || it === "\t" ? it : signOf(it)));
}

/** The cells that would be mistaken for one another, or for text, unless they are set apart. */
export function specialOf(cell: Cell, kind: ColumnKind): "null" | "nan" | "empty" | undefined {
  if (cell === null) return "null";
  if (cell === "") return "empty";
  return cell === "NaN" && kind === "number" ? "nan" : undefined;
}

export const specialTexts = { null: "null", nan: "NaN", empty: '""' };

const digitsOfASpreadsheet = 15;

/** Tab-separated. An apostrophe marks what a spreadsheet would run, round or take for a number. */
export function spreadsheetText(
  columns: { name: string; kind: ColumnKind; stored?: string }[],
  rows: Cell[][],
  { withNames = false } = {},
): string {
  const lines = rows.map((row) => row.map((cell, at) => field(cell, columns[at])));
  if (withNames) lines.unshift(columns.map(({ name }) => field(name)));
  return lines.map((fields) => fields.join("\t")).join("\n");
}

function field(cell: Cell, column?: { kind: ColumnKind; stored?: string }): string {
  if (cell === null) return "";
  const text = wouldChange(cell, column) ? `'${cell}` : cell;
  return /[\t\n\r"]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function wouldChange(cell: string, column?: { kind: ColumnKind; stored?: string }): boolean {
  if (column?.kind === "number" && /^-?\d/.test(cell)) {
    // A float is what a spreadsheet holds anyway.
    if (column.stored === "DOUBLE" || column.stored === "FLOAT") return false;
    return cell.replaceAll(/\D/g, "").replaceAll(/^0+|0+$/g, "").length > digitsOfASpreadsheet;
  }
  if (/^[\s\p{Cc}]*[-=+@'＝＋－＠]/u.test(cell)) return true;
  const isText = column === undefined || column.kind === "text";
  return isText && /^\s*([($€£.]*\d[\d\s.,:/%)eE+-]*|true|false)$/i.test(cell);
}
