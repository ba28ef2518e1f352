/** Gives a folder its first pipeline. */
import { constants, copyFileSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { uriOf } from "../workbench/files.ts";
import { notify } from "../workbench/messages.ts";
import { pickFolder } from "./folder.ts";

export async function createPipeline(extension: vscode.Uri): Promise<void> {
  const folder = await pickFolder();
  if (folder === undefined) return;
  const starter = vscode.Uri.joinPath(extension, "extension/media/walkthrough/definitions.py");
  const file = join(folder, "definitions.py");
  try {
    copyFileSync(starter.fsPath, file, constants.COPYFILE_EXCL);
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== "EEXIST") return notify("error", `definitions.py cannot be written: ${message}`);
    notify("info", "The folder has a definitions.py already, which was left as it is.");
  }
  // Beside the walkthrough, which has more steps to show.
  const options = { viewColumn: vscode.ViewColumn.Beside, preview: false };
  await vscode.window.showTextDocument(uriOf(file), options);
}
