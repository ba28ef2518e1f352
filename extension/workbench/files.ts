import * as vscode from "vscode";
import type { Position } from "../../common/model/span.ts";

/** The workspace folder that holds `path`, if any does. */
export function folderOf(path: string): vscode.WorkspaceFolder | undefined {
  return vscode.workspace.getWorkspaceFolder(vscode.Uri.file(path));
}

/** The file as it is on disk, or undefined if it cannot be read. */
export async function readText(file: vscode.Uri): Promise<string | undefined> {
  try {
    return new TextDecoder().decode(await vscode.workspace.fs.readFile(file));
  } catch {
    return undefined;
  }
}

/** Opens a file among the text editors, so that it never covers the page that linked to it. */
export async function openFile(file: string, position?: Position): Promise<void> {
  const uri = vscode.Uri.file(file);
  const editors = vscode.window.visibleTextEditors.filter(({ viewColumn }) => viewColumn);
  const editor = editors.find(({ document }) => document.uri.fsPath === uri.fsPath) ?? editors[0];
  const cursor = position && new vscode.Position(position.line, position.character);
  const options: vscode.TextDocumentShowOptions = {
    viewColumn: editor?.viewColumn ?? vscode.ViewColumn.One,
    selection: cursor && new vscode.Range(cursor, cursor),
  };
  await vscode.commands.executeCommand("vscode.open", uri, options);
}
