import * as vscode from "vscode";
import { pathOf } from "../workbench/files.ts";
import { notify, wayOut } from "../workbench/messages.ts";

/** Asks only where there are several. */
export async function pickFolder(): Promise<string | undefined> {
  const [first, second] = vscode.workspace.workspaceFolders ?? [];
  if (!first) {
    const open = wayOut("Open Folder", "vscode.openFolder");
    notify("info", "Open a folder first. An empty one will do.", open);
  }
  const folder = second ? await vscode.window.showWorkspaceFolderPick() : first;
  return folder && pathOf(folder.uri);
}
