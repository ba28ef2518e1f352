/** A page of a value, for a terminal. Nothing in the data can act on that terminal. */
import stringWidth from "string-width";
import type { PreviewPage } from "../../app/preview/preview.ts";
import {
  specialOf,
  specialTexts,
  visibleLine,
  visibleLines,
} from "../../common/model/cell-text.ts";
import { counted } from "../../common/model/counted.ts";
import type { Cell, ColumnKind } from "../../common/model/table-copy.ts";
import type { ColumnProfile } from "../../common/model/table-view.ts";
import { columnTitle } from "../../common/model/table-words.ts";
import { colors } from "../terminal/colors.ts";
import { formatTable } from "../terminal/table.ts";

export const cellLength = 48;

/** Columns that would pass `room` are left out, and counted. */
export function formatPreview(page: PreviewPage, room: number): string {
  const { asset, partition, source, columns, totalRows, text } = page;
  const subject = partition === undefined ? asset : `${asset} [${partition}]`;
  const size = `${counted(totalRows, "row")}, ${counted(columns.length, "column")}`;
  const headline = visibleLine(`${subject}: ${size}, from ${source}`);
  const isOneValue = text !== undefined && totalRows * columns.length * page.rows.length === 1;
  const body = isOneValue ? visibleLines(text) : formatRows(page, room);
  return [headline, body, formatProfiles(page)].filter(Boolean).join("\n\n");
}

function formatRows(page: PreviewPage, room: number): string {
  const { columns, rows, labels } = page;
  if (columns.length === 0) return "The value is empty.";
  const numbers = labels.map((label) => colors.dim(label));
  const all = [
    aligned(["", "", ...numbers], true),
    ...columns.map(({ type, kind }, at) => {
      const head = [
        colors.bold(shortened(columnTitle(columns, at))),
        colors.dim(shortened(visibleLine(type))),
      ];
      const cells = rows.map((row) => cellText(row[at] ?? null, kind));
      return aligned([...head, ...cells], kind === "number");
    }),
  ];
  let used = 0;
  const shown = all.filter(
    ([top = ""], at) => (used += stringWidth(top) + 2) <= room + 2 || at < 2,
  );
  const lines = Array.from({ length: rows.length + 2 }, (_, line) =>
    shown
      .map((column) => column[line])
      .join("  ")
      .trimEnd(),
  );
  const hidden = all.length - shown.length;
  const notes = [
    describeStretch(page),
    hidden > 0 && `No room for ${counted(hidden, "column")}: choose with --columns.`,
  ];
  return [lines.join("\n"), notes.filter(Boolean).join("\n")].filter(Boolean).join("\n\n");
}

function describeStretch({ rows, offset, matchingRows, totalRows }: PreviewPage): string {
  if (rows.length === totalRows) return "";
  const [first, last, all] = [offset + 1, offset + rows.length, matchingRows].map((count) =>
    count.toLocaleString("en"),
  );
  const of = matchingRows < totalRows ? `${all} matching` : all;
  if (rows.length === 0) return matchingRows === 0 ? "No row matches." : `None shown of ${of}.`;
  const hasMore = offset + rows.length < matchingRows;
  return `Rows ${first} to ${last} of ${of}.${hasMore ? ` For the next: --offset ${offset + rows.length}` : ""}`;
}

/** With no colour to tell them apart, text that reads like a null is quoted. */
function cellText(cell: Cell, kind: ColumnKind): string {
  const special = specialOf(cell, kind);
  if (special) return colors.dim(specialTexts[special]);
  const isLookalike = Object.values(specialTexts).includes(cell ?? "");
  return isLookalike ? JSON.stringify(cell) : visibleLine(cell ?? "");
}

function shortened(text: string): string {
  const characters = Array.from(text);
  return characters.length > cellLength ? `${characters.slice(0, cellLength).join("")}…` : text;
}

function aligned(cells: string[], toRight: boolean): string[] {
  const widths = cells.map((cell) => stringWidth(cell));
  const widest = widths.reduce((most, width) => Math.max(most, width), 0);
  return cells.map((cell, at) => {
    const gap = " ".repeat(widest - (widths[at] ?? 0));
    return toRight ? gap + cell : cell + gap;
  });
}

function formatProfiles({ columns }: PreviewPage): string {
  const lines = columns.flatMap(({ profile, kind }, at) => {
    if (!profile) return [];
    const { nulls, nans, distinct, min, max } = profile;
    const counts = [nulls, nans, distinct].map((count) => count.toLocaleString("en"));
    const ends = [min, max].map((end) => (end === undefined ? "" : cellText(shortened(end), kind)));
    return [[shortened(columnTitle(columns, at)), ...counts, ...ends, sparkline(profile)]];
  });
  const heading = ["COLUMN", "NULLS", "NAN", "DISTINCT", "LEAST", "GREATEST", "HISTOGRAM"];
  return lines.length > 0 ? formatTable(heading, lines) : "";
}

function sparkline({ histogram: { bars } }: ColumnProfile): string {
  const tallest = Math.max(...bars.map(({ count }) => count));
  return bars.map(({ count }) => " ▁▂▃▄▅▆▇█"[Math.ceil((8 * count) / tallest)]).join("");
}
