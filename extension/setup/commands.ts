/** The commands that help before there is a project, and so are registered in every workspace. */
import * as vscode from "vscode";
import { registerAll } from "../workbench/invoke.ts";
import { Doctor } from "./doctor.ts";
import { Environments } from "./environments.ts";
import { createPipeline } from "./pipeline.ts";
import { openWalkthrough } from "./walkthrough.ts";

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
      "daglens.getStarted": () => openWalkthrough(extension.id),
      "daglens.doctor": () => doctor.show(),
      "daglens.createPipeline": () => createPipeline(extensionUri),
      "daglens.createEnvironment": (root?: string) => environments.offer(root),
    }),
  );
}
