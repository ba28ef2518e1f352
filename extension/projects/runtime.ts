/** Which Python runs a code location, and in what environment. */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute } from "node:path";
import * as vscode from "vscode";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import type { Runtime } from "../../common/protocol/runner.ts";
import { findInterpreter } from "../../runner/client/interpreter.ts";
import { currentUmask } from "../../runner/client/system.ts";
import { folderOf } from "../workbench/files.ts";
import { notify } from "../workbench/messages.ts";
import { configuration, setting } from "../workbench/settings.ts";
import { expandInterpreter, runEnvironment } from "./environment.ts";
import { isChosenByPythonExtension, selectedPython } from "./python-extension.ts";

type Place = Pick<CodeLocation, "root" | "python">;

/** Writing a setting takes a moment, and the click that follows a choice must see it. */
let choiceWritten: Promise<unknown> = Promise.resolve();

export async function resolveRuntime(location: Place): Promise<Outcome<Runtime>> {
  await choiceWritten;
  const { root } = location;
  const env = runEnvironment(process.env, setting(root, "env"));
  const python =
    fromProjectFiles(location) ??
    fromSetting(root) ??
    // It does not exist, and an error that says so is better than a run in another environment.
    location.python ??
    (await selectedPython(root)) ??
    findInterpreter(root, env);
  if (python === undefined) return { ok: false, problem: { kind: "python-missing" } };
  return {
    ok: true,
    value: { python, env, umask: currentUmask(), fork: setting(root, "fork") },
  };
}

/** Changes whichever choice is in force for a project's locations. */
export async function selectInterpreter(root: string, locations: Place[]): Promise<void> {
  const open = locations.filter((location) => fromProjectFiles(location) === undefined);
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

/** As in Dagster, this comes first: one choice for a whole folder cannot suit all its locations. */
function fromProjectFiles({ python }: Place): string | undefined {
  return python !== undefined && (!isAbsolute(python) || existsSync(python)) ? python : undefined;
}

function fromSetting(root: string): string | undefined {
  const written = setting(root, "python").trim();
  if (written === "") return undefined;
  return expandInterpreter(written, {
    folder: folderOf(root)?.uri.fsPath ?? root,
    home: homedir(),
  });
}
