import stringWidth from "string-width";

/** Columns padded with spaces, so that a table reads the same in a terminal and in a pipe. */
export function formatTable(heading: string[], rows: string[][]): string {
  const table = [heading, ...rows].map((row) =>
    row.map((text) => ({ text, width: stringWidth(text) })),
  );
  const widths = heading.map((_, column) =>
    table.reduce((widest, row) => Math.max(widest, row[column]?.width ?? 0), 0),
  );
  return table
    .map((row) =>
      row.map(({ text, width }, column) => text + " ".repeat((widths[column] ?? 0) - width)),
    )
    .map((cells) => cells.join("  ").trimEnd())
    .join("\n");
}
