/** The commands that help before there is a project, and so are registered in every workspace. */
import { setTimeout as pause } from "node:timers/promises";
import * as vscode from "vscode";
import { registerAll } from "../workbench/invoke.ts";
import { Doctor } from "./doctor.ts";
import { Environments } from "./environments.ts";
import { createPipeline } from "./pipeline.ts";

export function registerSetup({
  extension,
  extensionUri,
}: vscode.ExtensionContext): vscode.Disposable {
  const doctor = new Doctor(vscode.Uri.joinPath(extensionUri, "dist").fsPath);
  const environments = new Environments();
  return vscode.Disposable.from(
    doctor,
    environments,
    registerAll({
      "daglens.getStarted": () => void openWalkthrough(`${extension.id}#gettingStarted`),
      "daglens.doctor": () => doctor.show(),
      "daglens.createPipeline": () => createPipeline(extensionUri),
      "daglens.createEnvironment": (root?: string) => environments.offer(root),
    }),
  );
}

/**
 * VS Code reads walkthroughs only once one is asked for, which may take it five seconds. Until then
 * it shows another page, so the request is repeated for as long as such a page is in front.
 */
async function openWalkthrough(id: string): Promise<void> {
  const open = (inactive: boolean): Thenable<unknown> =>
    vscode.commands.executeCommand("workbench.action.openWalkthrough", id, { inactive });
  await open(false);
  for (let second = 0; second < 7; second++) {
    await pause(1_000);
    const { activeTab } = vscode.window.tabGroups.activeTabGroup;
    // A file or a webview has an input, and means that the user has moved on.
    if (activeTab?.input) return;
    if (activeTab) await open(true);
  }
}
