import { edited } from "../../testing/edits.ts";
import { workspaceOf } from "../../testing/workspace.ts";
import { checkWorkspace } from "../check-workspace.ts";
import type { Diagnostic, Edit } from "../core/finding.ts";

export const root = "/project/";

export async function reportOn(files: Record<string, string>) {
  return checkWorkspace(await workspaceOf(files));
}

export function summarize({ span, severity, rule }: Diagnostic): string {
  return `${span.file.slice(root.length)}:${span.start.line + 1} ${severity} [${rule}]`;
}

export function applyFix(text: string, edits: Edit[]): string {
  return edited(
    text,
    edits.map(({ span, text: newText }) => ({ range: span, newText })),
  );
}
