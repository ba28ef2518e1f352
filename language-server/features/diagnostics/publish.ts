/** Pushes the rules' diagnostics to the editor, and answers what follows from them. */
import { MarkupKind } from "vscode-languageserver";
import { groupBy } from "../../../common/collections.ts";
import {
  checkFileByFile,
  checkWorkspace,
  type WorkspaceReport,
} from "../../rules/check-workspace.ts";
import { completeConfig } from "../config/completion.ts";
import { describeField } from "../config/describe-field.ts";
import { configLenses } from "../config/lenses.ts";
import { fieldUnder } from "../config/locate.ts";
import { fileOf, locationOf, uriOf, type Providers, type Server } from "../core/server.ts";
import { runYielding, unlessCanceled } from "../core/yielding.ts";
import { codeActions, toLspDiagnostic } from "./translate.ts";

export function addDiagnostics(server: Server): Providers {
  const { connection, workspace } = server;
  const publish = publisher(server);
  let latest: { report: WorkspaceReport; texts: Map<string, string | undefined> } | undefined;

  const openTexts = (): Map<string, string | undefined> =>
    new Map(server.openFiles().map((file) => [file, workspace.text(file)]));
  const check = (): WorkspaceReport =>
    (latest = { texts: openTexts(), report: checkWorkspace(workspace) }).report;
  // A request can overtake the check that the edit before it has scheduled.
  const reportFor = (file: string): WorkspaceReport =>
    latest && latest.texts.get(file) === workspace.text(file) ? latest.report : check();

  server.onAnalysed(async (superseded) => {
    const report = await runYielding(checkFileByFile(workspace), superseded);
    if (!report) return;
    latest = { report, texts: openTexts() };
    publish(report);
  });
  connection.onCodeAction(
    unlessCanceled(({ textDocument, range }) => {
      const file = fileOf(textDocument.uri);
      return isHalfTyped(server, file) ? [] : codeActions(workspace, reportFor(file), file, range);
    }),
  );
  return {
    // Each keystroke in a model asks for this, and SQL holds no config.
    completion: (file, position) =>
      file.endsWith(".sql") ? [] : completeConfig(reportFor(file), file, position),
    lenses: (file) =>
      /\.ya?ml$/.test(file) ? configLenses(reportFor(file), file, server.options) : [],
    hover(file, position) {
      const found = fieldUnder(reportFor(file), file, position);
      if (!found) return undefined;
      const contents = { kind: MarkupKind.Markdown, value: describeField(found.field) };
      return { contents, range: locationOf(found.span).range };
    },
    definition(file, position) {
      const span = fieldUnder(reportFor(file), file, position)?.field.span;
      return span && [locationOf(span)];
    },
  };
}

/** Sends only the files whose diagnostics have changed. */
function publisher(server: Server): (report: WorkspaceReport) => void {
  const sent = new Map<string, string>();
  return (report) => {
    const byFile = groupBy(report.diagnostics, ({ span }) => span.file);
    for (const file of new Set([...sent.keys(), ...byFile.keys()])) {
      // The editor moves the marks that it has along with the typing, which is better than flicker.
      if (isHalfTyped(server, file)) continue;
      const diagnostics = byFile.get(file)?.map(toLspDiagnostic) ?? [];
      const text = JSON.stringify(diagnostics);
      if (text === sent.get(file)) continue;
      if (diagnostics.length > 0) sent.set(file, text);
      else sent.delete(file);
      // An editor that has gone needs no news.
      server.connection.sendDiagnostics({ uri: uriOf(file), diagnostics }).catch(() => undefined);
    }
  };
}

function isHalfTyped({ workspace }: Server, file: string): boolean {
  return file.endsWith(".py") && workspace.isBroken(file);
}
