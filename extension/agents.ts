/** Offers `daglens mcp` to the editor's agents: one server for each trusted folder with a project. */
import { hash } from "node:crypto";
import { basename } from "node:path";
import * as vscode from "vscode";
import { groupBy } from "../common/collections.ts";
import manifest from "../package.json" with { type: "json" };
import { chosenPython, environmentOf } from "./projects/runtime.ts";
import { onPythonSelected } from "./projects/python-extension.ts";
import type { Services } from "./services.ts";
import { topFolderOf } from "./workbench/files.ts";
import { setting } from "./workbench/settings.ts";

type Definition = vscode.McpStdioServerDefinition;

export function offerToolServers({ analysis }: Services, dist: vscode.Uri): vscode.Disposable {
  // Some editors that are built on VS Code lack this.
  const { lm } = vscode as Partial<{ lm: Partial<typeof vscode.lm> }>;
  if (!lm?.registerMcpServerDefinitionProvider) return vscode.Disposable.from();

  const rootsByFolder = (): Map<string, string[]> => {
    const locations = vscode.workspace.isTrusted ? (analysis.locations ?? []) : [];
    return groupBy(new Set(locations.map(({ location }) => location.root)), topFolderOf);
  };
  const changed = new vscode.EventEmitter<void>();
  let offered = "";
  return vscode.Disposable.from(
    changed,
    // The analysis starts again when the folder is trusted.
    analysis.onChanged(() => {
      const before = offered;
      offered = JSON.stringify([...rootsByFolder()]);
      if (offered !== before) changed.fire();
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("daglens")) changed.fire();
    }),
    onPythonSelected(() => changed.fire()),
    lm.registerMcpServerDefinitionProvider("daglens", {
      onDidChangeMcpServerDefinitions: changed.event,
      provideMcpServerDefinitions: () => {
        const folders = [...rootsByFolder()];
        const isAlone = (vscode.workspace.workspaceFolders?.length ?? 0) <= 1;
        return Promise.all(
          folders.map(([folder, roots]) => definitionOf(dist, folder, roots, isAlone)),
        );
      },
      resolveMcpServerDefinition: (server: Definition) => {
        const folder = server.args[2];
        if (!vscode.workspace.isTrusted || folder === undefined) return undefined;
        return Object.assign(server, { env: variablesOf(folder) });
      },
    }),
  );
}

/** The editor stores a definition, so the variables are added only as the server starts. */
async function definitionOf(
  dist: vscode.Uri,
  folder: string,
  roots: string[],
  isAlone: boolean,
): Promise<Definition> {
  const interpreters: Record<string, string | undefined> = {};
  for (const root of roots) interpreters[root] = await chosenPython(root);
  const command = vscode.Uri.joinPath(dist, "cli.cjs").fsPath;
  const args = [command, "mcp", folder, "--interpreters", JSON.stringify(interpreters)];
  const label = isAlone ? "Daglens" : `Daglens (${basename(folder)})`;
  // With another version, the editor offers to start the server again.
  const choices = hash(
    "sha256",
    JSON.stringify([args, setting(folder, "env"), setting(folder, "fork")]),
  );
  const version = `${manifest.version}+${choices.slice(0, 4)}`;
  return new vscode.McpStdioServerDefinition(label, process.execPath, args, {}, version);
}

/** They are laid over the editor's own, and null takes one of those away. */
function variablesOf(folder: string): Definition["env"] {
  const { PATH = null, ...others } = environmentOf(folder);
  return {
    ...Object.fromEntries(Object.keys(process.env).map((name) => [name, null])),
    ...others,
    // The editor would append a PATH to its own, so the server is told of it by another name.
    DAGLENS_PATH: PATH,
    ...(setting(folder, "fork") === "off" && { DAGLENS_FORK: "off" }),
    ELECTRON_RUN_AS_NODE: "1",
  };
}
