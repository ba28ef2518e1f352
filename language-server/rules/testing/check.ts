import { Source } from "../../analysis/syntax/source.ts";
import { workspaceOf } from "../../testing/workspace.ts";
import { checkWorkspace } from "../check-workspace.ts";
import type { Diagnostic, Edit } from "../finding.ts";

export const root = "/project/";

export async function reportOn(files: Record<string, string>) {
  return checkWorkspace(await workspaceOf(files));
}

export function summarize({ span, severity, rule }: Diagnostic): string {
  return `${span.file.slice(root.length)}:${span.start.line + 1} ${severity} [${rule}]`;
}

export function applyEdits(text: string, edits: Edit[]): string {
  const source = new Source("", text);
  const ranges = edits.map(({ span, text }) => ({
    start: source.offsetAt(span.start),
    end: source.offsetAt(span.end),
    text,
  }));
  return ranges
    .toSorted((a, b) => a.start - b.start)
    .reduceRight(
      (result, { start, end, text }) => result.slice(0, start) + text + result.slice(end),
      text,
    );
}
