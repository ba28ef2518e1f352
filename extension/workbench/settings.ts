/** The settings that package.json declares, with their types. */
import * as vscode from "vscode";
import { uriOf } from "./files.ts";

interface Settings {
  python: string;
  env: Record<string, string>;
  fork: "auto" | "off";
  baseRevision: string;
  warmUp: boolean;
  "debug.justMyCode": boolean;
}

export function setting<Name extends keyof Settings>(root: string, name: Name): Settings[Name] {
  // The manifest gives each one a default.
  return configuration(root).get(name) as Settings[Name];
}

export function configuration(root: string): vscode.WorkspaceConfiguration {
  return vscode.workspace.getConfiguration("daglens", uriOf(root));
}
