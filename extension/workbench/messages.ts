/** Notifications. Each is one plain message, with a button for the way out. */
import * as vscode from "vscode";
import { userFrame } from "../../common/model/python-error.ts";
import { describeProblem, type Problem } from "../../common/protocol/problem.ts";
import { openFile } from "./files.ts";
import { withoutLinks } from "./plain-text.ts";

export interface WayOut {
  title: string;
  take: () => unknown;
}

export function wayOut(title: string, command: string, argument?: unknown): WayOut {
  return { title, take: () => vscode.commands.executeCommand(command, argument) };
}

export const showLog = wayOut("Show Log", "daglens.showLog");

const show = {
  error: vscode.window.showErrorMessage,
  warning: vscode.window.showWarningMessage,
  info: vscode.window.showInformationMessage,
};

/** Does not wait, since a notification may never be answered. */
export function notify(level: keyof typeof show, message: string, ...waysOut: WayOut[]): void {
  const titles = waysOut.map(({ title }) => title);
  void show[level](withoutLinks(message), ...titles).then((chosen) =>
    waysOut.find(({ title }) => title === chosen)?.take(),
  );
}

export function showNoProject(): void {
  notify("info", "No Dagster project was found.", wayOut("Get Started", "daglens.getStarted"));
}

/** `extra` holds the ways out that only the caller knows. */
export function showProblem(root: string, problem: Problem, ...extra: WayOut[]): void {
  const waysOut = vscode.workspace.isTrusted
    ? [...extra, ...waysOutOf(root, problem)]
    : [wayOut("Manage Workspace Trust", "workbench.trust.manage")];
  notify("error", describeProblem(problem), ...waysOut);
}

function waysOutOf(root: string, problem: Problem): WayOut[] {
  const selectInterpreter = wayOut("Select Interpreter", "daglens.selectInterpreter", root);
  switch (problem.kind) {
    case "python-missing":
    case "dagster-missing":
      return [wayOut("Create Environment…", "daglens.createEnvironment", root), selectInterpreter];
    case "dagster-unsupported":
    case "dagster-changed":
    case "dagster-broken":
      return [selectInterpreter];
    case "load-failed": {
      const frame = userFrame(problem.error);
      const goToLine = frame && {
        title: "Go to Line",
        take: () => openFile(frame.file, { line: frame.line - 1, character: 0 }),
      };
      const lacksPackage = problem.error.type === "ModuleNotFoundError";
      return [goToLine ?? showLog, ...(lacksPackage ? [selectInterpreter] : [])];
    }
    case "instance-failed":
    case "store-failed":
    case "worker-failed":
    case "runner-failed":
      return [showLog, wayOut("Check Setup", "daglens.doctor")];
    // The message itself says what to change.
    case "node-too-old":
    case "glibc-too-old":
    case "bad-config":
    case "refused":
      return [];
  }
}
