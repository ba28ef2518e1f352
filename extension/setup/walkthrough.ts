import { setTimeout as pause } from "node:timers/promises";
import * as vscode from "vscode";

// VS Code itself waits up to five seconds for its experiments, before it reads a walkthrough.
const maxWaitMs = 7_000;
const pauseMs = 50;

/**
 * VS Code reads walkthroughs only once one is asked for, and on a new profile it answers that first
 * request with its own. Unticking a step starts the reading, and fails until it is done.
 */
export async function openWalkthrough(extension: string): Promise<void> {
  const walkthrough = `${extension}#gettingStarted`;
  const isRead = (): Thenable<boolean> =>
    vscode.commands.executeCommand("welcome.markStepIncomplete", `${walkthrough}#doctor`).then(
      () => true,
      () => false,
    );
  for (let waited = 0; waited < maxWaitMs && !(await isRead()); waited += pauseMs) {
    await pause(pauseMs);
  }
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", walkthrough);
}
