import * as vscode from "vscode";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import type { RunnerCalls } from "../../common/protocol/runner.ts";
import type { Site } from "../../common/protocol/runtime.ts";
import type { Services } from "../services.ts";
import { showProblem } from "../workbench/messages.ts";

/** Makes a call that may import the code, with `title` on show. Undefined once a problem is shown. */
export type Ask = <Value>(
  title: string,
  call: (runner: RunnerCalls, site: Site) => Promise<Outcome<Value>>,
) => Promise<Value | undefined>;

export function asking({ projects }: Services, location: CodeLocation): Ask {
  return async (title, call) => {
    const outcome = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title },
      () => projects.withCode(location, call),
    );
    if (outcome.ok) return outcome.value;
    showProblem(location.root, outcome.problem);
    return undefined;
  };
}
