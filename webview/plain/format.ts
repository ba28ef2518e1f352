/** Numbers, times, paths, metadata and waits in words. */
import type { Metadata, MetadataValue } from "../../common/model/metadata.ts";
import type { Wait } from "../../common/model/run-event.ts";
import { describeWait as describeAnyWait } from "../../common/model/wait.ts";

/** For what Daglens has counted. A user's number gets no commas, since it may be a year or an id. */
export function formatNumber(count: number): string {
  return count.toLocaleString("en");
}

/** For a glance: a long fraction is rounded, and the whole part is kept. */
export function formatBriefly(value: number): string {
  return String(Number(Math.abs(value) < 1 ? value.toPrecision(3) : value.toFixed(2)));
}

const moments = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });
const clock = new Intl.DateTimeFormat("en-GB", {
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  fractionalSecondDigits: 3,
});

export const formatMoment = (at: number): string => moments.format(at);
export const formatClock = (at: number): string => clock.format(at);

export function fileName(path: string): string {
  return path.split(/[\\/]/).at(-1) ?? path;
}

/** A value on one line, for a log or a list. */
export function valueInWords({ kind, value }: MetadataValue): string {
  switch (kind) {
    case "number":
    case "bool":
      return String(value);
    case "timestamp":
      return formatMoment(value);
    case "table":
      return `(table of ${value.rows.length} × ${value.columns.length})`;
    case "markdown":
      return "(Markdown)";
    default:
      return value.replaceAll(/\s+/g, " ");
  }
}

export function metadataInWords(metadata: Metadata): string {
  return Object.entries(metadata)
    .map(([name, entry]) => `${name} ${valueInWords(entry)}`)
    .join(" · ");
}

export function describeWait(wait: Wait): string {
  return describeAnyWait(wait, fileName);
}
