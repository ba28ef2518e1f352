/** The interpreter that is selected in the Python extension, if that is installed. */
import { PVSC_EXTENSION_ID, PythonExtension } from "@vscode/python-extension";
import * as vscode from "vscode";
import { hasEnvironmentBelow } from "../../app/python/interpreter.ts";
import { folderOf } from "../workbench/files.ts";

/** It has one choice for a whole folder, which cannot suit projects that each have a `.venv`. */
export function isChosenByPythonExtension(root: string): boolean {
  const isInstalled = vscode.extensions.getExtension(PVSC_EXTENSION_ID) !== undefined;
  return isInstalled && !hasEnvironmentBelow(folderOf(root)?.uri.fsPath ?? root, root);
}

export async function selectedPython(root: string): Promise<string | undefined> {
  const known = isChosenByPythonExtension(root) ? await environments() : undefined;
  const active = known?.getActiveEnvironmentPath(vscode.Uri.file(root));
  return active && (await known?.resolveEnvironment(active))?.executable.uri?.fsPath;
}

export function onPythonSelected(listener: () => void): vscode.Disposable {
  const subscribed = environments().then((it) => it?.onDidChangeActiveEnvironmentPath(listener));
  return new vscode.Disposable(() => subscribed.then((it) => void it?.dispose()));
}

/** An extension that is absent, or failed to start, has made no choice. */
async function environments(): Promise<PythonExtension["environments"] | undefined> {
  return (await PythonExtension.api().catch(() => undefined))?.environments;
}
