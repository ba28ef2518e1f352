import * as vscode from "vscode";
import { fromEditor, setOpenFolders, toEditor } from "../../app/locations/spellings.ts";
import type { Position } from "../../common/model/span.ts";

/** Daglens's own spelling of a file's path. Nothing else in the extension reads one from a URI. */
export function pathOf(uri: vscode.Uri): string {
  return fromEditor(uri.fsPath);
}

export function uriOf(path: string): vscode.Uri {
  return vscode.Uri.file(toEditor(path));
}

export function followOpenFolders(): vscode.Disposable {
  const note = (): void =>
    setOpenFolders((vscode.workspace.workspaceFolders ?? []).map(({ uri }) => uri.fsPath));
  note();
  return vscode.workspace.onDidChangeWorkspaceFolders(note);
}

/** The path of the workspace folder that holds `root`, or else `root` itself. */
export function topFolderOf(root: string): string {
  const folder = folderOf(root);
  return folder ? pathOf(folder.uri) : root;
}

/** The workspace folder that holds `path`, if any does. */
export function folderOf(path: string): vscode.WorkspaceFolder | undefined {
  return vscode.workspace.getWorkspaceFolder(uriOf(path));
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
  const uri = uriOf(file);
  const editors = vscode.window.visibleTextEditors.filter(({ viewColumn }) => viewColumn);
  const editor = editors.find(({ document }) => document.uri.fsPath === uri.fsPath) ?? editors[0];
  const cursor = position && new vscode.Position(position.line, position.character);
  const options: vscode.TextDocumentShowOptions = {
    viewColumn: editor?.viewColumn ?? vscode.ViewColumn.One,
    selection: cursor && new vscode.Range(cursor, cursor),
  };
  await vscode.commands.executeCommand("vscode.open", uri, options);
}
