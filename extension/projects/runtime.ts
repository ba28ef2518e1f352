/** Which Python runs a code location, and in what environment. */
import { PVSC_EXTENSION_ID, PythonExtension } from "@vscode/python-extension";
import { homedir } from "node:os";
import * as vscode from "vscode";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import type { Runtime } from "../../common/protocol/runner.ts";
import { findInterpreter } from "../../runner/client/interpreter.ts";
import { configuration, setting } from "../workbench/settings.ts";
import { expandInterpreter, runEnvironment } from "./environment.ts";

/** Writing a setting takes a moment, and the click that follows a choice must see it. */
let choiceWritten: Promise<unknown> = Promise.resolve();

export async function resolveRuntime(location: CodeLocation): Promise<Outcome<Runtime>> {
  await choiceWritten;
  const { root } = location;
  const env = runEnvironment(process.env, setting(root, "env"));
  const python =
    fromSetting(root) ??
    (await fromPythonExtension(root)) ??
    location.python ??
    findInterpreter(root, env);
  if (python === undefined) return { ok: false, problem: { kind: "python-missing" } };
  return {
    ok: true,
    value: { python, env, fork: setting(root, "fork") },
  };
}

/** Changes whichever choice is in force: the Python extension's, or else our setting. */
export async function selectInterpreter(root: string): Promise<void> {
  const current = setting(root, "python");
  if (current === "" && hasPythonExtension()) {
    await vscode.commands.executeCommand("python.setInterpreter");
    return;
  }
  const python = await vscode.window.showInputBox({
    title: "Python interpreter for Daglens",
    prompt: "The path of a Python that has Dagster installed. Leave it empty to look for one.",
    placeHolder: ".venv/bin/python",
    value: current,
    ignoreFocusOut: true,
  });
  if (python === undefined) return;
  const { WorkspaceFolder, Global } = vscode.ConfigurationTarget;
  const target = folderOf(root) ? WorkspaceFolder : Global;
  const writing = configuration(root).update("python", python, target);
  choiceWritten = Promise.allSettled([writing]);
  await writing;
}

function fromSetting(root: string): string | undefined {
  const written = setting(root, "python").trim();
  if (written === "") return undefined;
  return expandInterpreter(written, { folder: folderOf(root) ?? root, home: homedir() });
}

async function fromPythonExtension(root: string): Promise<string | undefined> {
  if (!hasPythonExtension()) return undefined;
  // An extension that failed to start has made no choice.
  const environments = (await PythonExtension.api().catch(() => undefined))?.environments;
  if (!environments) return undefined;
  const active = environments.getActiveEnvironmentPath(vscode.Uri.file(root));
  return (await environments.resolveEnvironment(active))?.executable.uri?.fsPath;
}

function hasPythonExtension(): boolean {
  return vscode.extensions.getExtension(PVSC_EXTENSION_ID) !== undefined;
}

function folderOf(root: string): string | undefined {
  return vscode.workspace.getWorkspaceFolder(vscode.Uri.file(root))?.uri.fsPath;
}
