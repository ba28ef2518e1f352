/** The interpreter that is selected in the Python extension, if that is installed. */
import { PVSC_EXTENSION_ID, PythonExtension } from "@vscode/python-extension";
import * as vscode from "vscode";
import { hasEnvironmentBelow } from "../../app/python/interpreter.ts";
import { topFolderOf, uriOf } from "../workbench/files.ts";

/** It has one choice for a whole folder, which cannot suit projects that each have a `.venv`. */
export function isChosenByPythonExtension(root: string): boolean {
  const isInstalled = vscode.extensions.getExtension(PVSC_EXTENSION_ID) !== undefined;
  return isInstalled && !hasEnvironmentBelow(topFolderOf(root), root);
}

export async function selectedPython(root: string): Promise<string | undefined> {
  const known = isChosenByPythonExtension(root) ? await environments() : undefined;
  const active = known?.getActiveEnvironmentPath(uriOf(root));
  // With no choice made, it answers with whatever `python` is, which must not outrank a `.venv`.
  if (!active || active.id === "DEFAULT_PYTHON") return undefined;
  return (await known?.resolveEnvironment(active))?.executable.uri?.fsPath;
}

/** The extension may be installed or enabled later. */
export function onPythonSelected(listener: () => void): vscode.Disposable {
  const subscribe = async (): Promise<vscode.Disposable | undefined> =>
    (await environments())?.onDidChangeActiveEnvironmentPath(listener);
  let subscribed = subscribe();
  const arrival = vscode.extensions.onDidChange(() => {
    subscribed = subscribed.then(async (already) => {
      const made = already ?? (await subscribe());
      if (made !== already) listener();
      return made;
    });
  });
  return new vscode.Disposable(() => {
    arrival.dispose();
    void subscribed.then((it) => void it?.dispose());
  });
}

/** An extension that is absent, or failed to start, has made no choice. */
async function environments(): Promise<PythonExtension["environments"] | undefined> {
  try {
    const { ready, environments } = await PythonExtension.api();
    await ready;
    return environments;
  } catch {
    return undefined;
  }
}
