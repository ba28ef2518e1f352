/** Types for both ends of the commands that lenses, webviews and trees share. */
import * as vscode from "vscode";
import type { Commands } from "../../common/protocol/commands.ts";

export type CommandHandlers = { [Name in keyof Commands]: (argument: Commands[Name]) => unknown };

export async function invoke<Name extends keyof Commands>(
  command: Name,
  argument: Commands[Name],
): Promise<void> {
  await vscode.commands.executeCommand(command, argument);
}

/** Sets what the manifest's `when` clauses ask about. */
export async function setContext(name: `daglens.${string}`, value: boolean): Promise<void> {
  await vscode.commands.executeCommand("setContext", name, value);
}

/** For a tree item or the status bar to run when it is clicked. */
export function clickTo<Name extends keyof Commands>(
  command: Name,
  argument: Commands[Name],
): vscode.Command {
  return { title: "Open", command, arguments: [argument] };
}

export function registerAll(
  handlers: Record<string, (argument: never) => unknown>,
): vscode.Disposable {
  return vscode.Disposable.from(
    ...Object.entries(handlers).map(([name, run]) => vscode.commands.registerCommand(name, run)),
  );
}
