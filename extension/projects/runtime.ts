/** Which Python runs a code location, and in what environment. */
import { homedir } from "node:os";
import * as vscode from "vscode";
import { chooseRuntime, projectsOwnPython, type Place } from "../../app/python/runtime.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import { folderOf, topFolderOf } from "../workbench/files.ts";
import { notify } from "../workbench/messages.ts";
import { configuration, setting } from "../workbench/settings.ts";
import { expandInterpreter, runEnvironment } from "./environment.ts";
import { isChosenByPythonExtension, selectedPython } from "./python-extension.ts";

/** Writing a setting takes a moment, and the click that follows a choice must see it. */
let choiceWritten: Promise<unknown> = Promise.resolve();

export async function resolveRuntime(location: Place): Promise<Outcome<Runtime>> {
  await choiceWritten;
  const { root } = location;
  return chooseRuntime(location, {
    env: environmentOf(root),
    fork: setting(root, "fork"),
    configured: fromSetting(root),
    selected: () => selectedPython(root),
  });
}

/** What the user has chosen, for a program that applies the other rules itself. */
export async function chosenPython(root: string): Promise<string | undefined> {
  await choiceWritten;
  return fromSetting(root) ?? selectedPython(root);
}

export function environmentOf(root: string): Runtime["env"] {
  return runEnvironment(process.env, setting(root, "env"));
}

/** Changes whichever choice is in force for a project's locations. */
export async function selectInterpreter(root: string, locations: Place[]): Promise<void> {
  const open = locations.filter((location) => projectsOwnPython(location) === undefined);
  if (locations.length > 0 && open.length === 0) {
    const named = [...new Set(locations.map(({ python }) => python))].join(" and ");
    const ways = "workspace.yaml's executable_path, or the .venv of a project in a dg workspace";
    notify("info", `The project itself chooses ${named}. That is ${ways}.`);
    return;
  }
  const current = setting(root, "python");
  if (current === "" && isChosenByPythonExtension(root) && open.every(({ python }) => !python)) {
    await vscode.commands.executeCommand("python.setInterpreter");
    return;
  }
  const python = await vscode.window.showInputBox({
    title: "Python interpreter for Daglens",
    prompt:
      "A Python that has Dagster installed, or its environment's folder. Leave it empty to look for one.",
    placeHolder: ".venv/bin/python",
    value: current,
    ignoreFocusOut: true,
  });
  if (python !== undefined) await useInterpreter(root, python);
}

export async function useInterpreter(root: string, python: string): Promise<void> {
  const { WorkspaceFolder, Workspace, Global } = vscode.ConfigurationTarget;
  const wider = vscode.workspace.workspaceFolders ? Workspace : Global;
  const target = folderOf(root) ? WorkspaceFolder : wider;
  const writing = configuration(root).update("python", python, target);
  choiceWritten = Promise.allSettled([writing]);
  await writing;
}

function fromSetting(root: string): string | undefined {
  const written = setting(root, "python").trim();
  if (written === "") return undefined;
  return expandInterpreter(written, {
    folder: topFolderOf(root),
    home: homedir(),
  });
}
