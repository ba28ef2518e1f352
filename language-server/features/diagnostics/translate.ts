/** Diagnostics and their fixes in LSP's terms. */
import * as lsp from "vscode-languageserver";
import { groupBy, uniqueBy } from "../../../common/collections.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import type { WorkspaceReport } from "../../rules/check-workspace.ts";
import type { Diagnostic, Fix } from "../../rules/core/finding.ts";
import { silencingFix } from "../../rules/silencing.ts";
import { locationOf, uriOf } from "../core/server.ts";
import { editsSharedConstant } from "./shared-constants.ts";

const severities = {
  error: lsp.DiagnosticSeverity.Error,
  warning: lsp.DiagnosticSeverity.Warning,
  info: lsp.DiagnosticSeverity.Information,
};

export function toLspDiagnostic({
  rule,
  span,
  severity,
  message,
  related,
}: Diagnostic): lsp.Diagnostic {
  return {
    range: locationOf(span).range,
    severity: severities[severity],
    source: "daglens",
    code: rule,
    // The rule pages are shipped beside dist/, where this code is bundled.
    codeDescription: { href: new URL(`../docs/rules/${rule}.md`, import.meta.url).href },
    message,
    relatedInformation: related?.map((each) => ({
      location: locationOf(each.span),
      message: each.message,
    })),
  };
}

export function codeActions(
  workspace: Workspace,
  { diagnostics, sources }: WorkspaceReport,
  file: string,
  range: lsp.Range,
): lsp.CodeAction[] {
  const onLines = diagnostics.filter(
    ({ span }) =>
      span.file === file && span.start.line <= range.end.line && span.end.line >= range.start.line,
  );
  const fixes = uniqueBy(onLines, ({ fix }) => fix).flatMap((each) =>
    each.fix?.edits.length && !editsSharedConstant(workspace, each)
      ? { ...quickFix(each, each.fix), isPreferred: true }
      : [],
  );
  const silencers = uniqueBy(onLines, ({ rule }) => rule).map((each) =>
    quickFix(each, silencingFix(sources, each)),
  );
  return [...fixes, ...silencers];
}

function quickFix(diagnostic: Diagnostic, { title, edits }: Fix): lsp.CodeAction {
  const changes = [...groupBy(edits, ({ span }) => span.file)].map(
    ([file, own]): [string, lsp.TextEdit[]] => [
      uriOf(file),
      own.map(({ span, text }) => ({ range: locationOf(span).range, newText: text })),
    ],
  );
  return {
    title,
    kind: lsp.CodeActionKind.QuickFix,
    diagnostics: [toLspDiagnostic(diagnostic)],
    edit: { changes: Object.fromEntries(changes) },
  };
}
