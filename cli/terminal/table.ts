import stringWidth from "string-width";

/** Columns padded with spaces, so that a table reads the same in a terminal and in a pipe. */
export function formatTable(heading: string[], rows: string[][]): string {
  // Measuring is slow outside ASCII, and most cells of a long table are alike.
  const distinct = new Set([heading, ...rows].flat());
  const widthOf = new Map([...distinct].map((text) => [text, stringWidth(text)]));
  const table = [heading, ...rows].map((row) =>
    row.map((text) => ({ text, width: widthOf.get(text) ?? 0 })),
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
