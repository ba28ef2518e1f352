/** Finds the config, and the field in it, that a position in a file belongs to. */
import { fieldAt, type ConfigField } from "../../../common/model/config/schema.ts";
import type { Position, Span } from "../../../common/model/span.ts";
import { covers, isBefore } from "../../analysis/syntax/source.ts";
import type { WorkspaceReport } from "../../rules/check-workspace.ts";
import { isPython } from "../../rules/config/fixes.ts";
import { placesIn, type ConfigSite } from "../../rules/config/site.ts";
import { pythonCursor, yamlCursor, type Cursor } from "./cursor.ts";

/** The field whose key is at the position. */
export function fieldUnder(
  { sites }: WorkspaceReport,
  file: string,
  position: Position,
): { field: ConfigField; span: Span } | undefined {
  for (const site of sites) {
    for (const { path, key } of placesIn(site.value)) {
      const span = key?.span;
      if (span?.file !== file || !covers(span, position)) continue;
      const field = fieldAt(site.type, path);
      if (field && !(site.dropsUnknownKeys && path.length === 1)) return { field, span };
    }
  }
  return undefined;
}

export function cursorIn(
  report: WorkspaceReport,
  file: string,
  position: Position,
): (Cursor & { site: ConfigSite }) | undefined {
  if (isPython({ file })) return cursorInDict(report, file, position);
  const site = report.sites.find(({ yamlFiles }) => yamlFiles?.includes(file));
  const cursor = site && yamlCursor(report.sources.lines(file), position.line, position.character);
  return cursor && { ...cursor, site };
}

function cursorInDict(
  { sites, sources }: WorkspaceReport,
  file: string,
  position: Position,
): (Cursor & { site: ConfigSite }) | undefined {
  // While its first key is being typed, a dict is a set, so any value in braces may be the one.
  const starts = sites
    .flatMap((site) =>
      placesIn(site.value).map(({ path, value }) => ({ site, path, span: value.span })),
    )
    .flatMap(({ span, ...rest }) =>
      span?.file === file && isBefore(span.start, position) ? { ...rest, start: span.start } : [],
    )
    .filter(({ start }) => sources.line(file, start.line)[start.character] === "{")
    .sort((a, b) => (isBefore(a.start, b.start) ? 1 : -1));
  for (const { site, path, start } of starts) {
    const cursor = pythonCursor(sources.text({ file, start, end: position }));
    if (cursor) return { ...cursor, site, path: [...path, ...cursor.path] };
  }
  return undefined;
}
