/**
 * Keeps the rename of an asset from Python's own extension, which would rename the function alone,
 * and shows the lines that a rename was unsure of.
 */
import * as vscode from "vscode";
import { RenameRequest, type LanguageClient, type Middleware } from "vscode-languageclient/node";
import { counted } from "../../common/model/counted.ts";
import type { ServerNotifications } from "../../common/protocol/language-server.ts";
import { uriOf } from "../workbench/files.ts";
import { notify } from "../workbench/messages.ts";

// The cursor moves with each key, and another extension registers only when its server starts.
const renewalPauseMs = 1_000;

/** After an error VS Code asks the next extension. An empty edit ends the matter. */
export const refusalsAreFinal: Middleware = {
  async provideRenameEdits(document, position, newName, token, next) {
    try {
      return await next(document, position, newName, token);
    } catch (error) {
      if (error instanceof vscode.CancellationError) throw error;
      notify("error", error instanceof Error ? error.message : String(error));
      return new vscode.WorkspaceEdit();
    }
  },
};

/**
 * VS Code asks the provider that was registered last first, and has no other way to rank them. Ours
 * passes on every name that is not an asset's, so it registers anew as the cursor moves.
 */
export function stayFirstToRename(client: () => LanguageClient | undefined): vscode.Disposable {
  const registrations: vscode.Disposable[] = [];
  let renewedAt = 0;
  const listener = vscode.window.onDidChangeTextEditorSelection(({ textEditor: { document } }) => {
    if (document.languageId !== "python" || Date.now() - renewedAt < renewalPauseMs) return;
    const provider = client()?.getFeature(RenameRequest.method).getProvider(document);
    if (!provider) return;
    renewedAt = Date.now();
    const selector = { scheme: "file", language: "python" };
    registrations.push(vscode.languages.registerRenameProvider(selector, provider));
    // A rename that has just begun may hold the one before.
    if (registrations.length > 2) registrations.shift()?.dispose();
  });
  return new vscode.Disposable(() => {
    vscode.Disposable.from(listener, ...registrations).dispose();
  });
}

export function showDoubts({ key, spans }: ServerNotifications["daglens/renameDoubts"]): void {
  const locations = spans.map(({ file, start, end }) => {
    const range = new vscode.Range(start.line, start.character, end.line, end.character);
    return new vscode.Location(uriOf(file), range);
  });
  const [first] = locations;
  if (!first) return;
  const peek = (): unknown =>
    vscode.commands.executeCommand(
      "editor.action.showReferences",
      first.uri,
      first.range.start,
      locations,
    );
  const message = `The rename left ${counted(spans.length, "line")} that may also mean ${key}.`;
  notify("warning", message, { title: "Show Lines", take: peek });
}
