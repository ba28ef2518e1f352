/** What a project's session needs of the window. */
import * as vscode from "vscode";
import type { Surroundings } from "../../app/connection/lasting-session.ts";
import { notify, showLog, showProblem } from "../workbench/messages.ts";
import { environmentOf } from "./runtime.ts";

export function windowSurroundings(dist: vscode.Uri, log: vscode.LogOutputChannel): Surroundings {
  return {
    dist: dist.fsPath,
    environmentOf,
    isTrusted: () => vscode.workspace.isTrusted,
    log: (message) => log.warn(message),
    showProblem,
    onRestarted: () => notify("warning", "The Daglens runner stopped, and was restarted.", showLog),
    onGivenUp: (take) =>
      notify(
        "error",
        "The Daglens runner keeps stopping, so it was not restarted.",
        { title: "Restart", take },
        showLog,
      ),
  };
}
