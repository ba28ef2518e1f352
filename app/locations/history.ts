/** Where a project's history is kept, and which project's a command is about. */
import { join } from "node:path";
import { refusal } from "../../common/protocol/problem-error.ts";
import { historyFiles, projectFolder } from "../../runner/client/project-folder.ts";
import { labelsOf, withLabel } from "./labels.ts";

export function hasStoredHistory(root: string): boolean {
  return historyFiles(projectFolder(root)).length > 0;
}

/** For `daglens worker`, whose launcher may be on this machine with the same run in its history. */
export function separateHome(root: string): string {
  return join(projectFolder(root), "worker");
}

/** The root of the project in whose history a launch from `folder` would be. */
export async function historyRootOf(folder: string, label?: string): Promise<string> {
  if (label === undefined && hasStoredHistory(folder)) return folder;

  const { discover, enclosing } = await import("./discovery.ts");
  const locations = withLabel(discover(folder).locations, label);
  const used = locations.filter(({ root }) => hasStoredHistory(root));
  if (new Set(used.map(({ root }) => root)).size > 1) {
    throw refusal("several-histories", { locations: labelsOf(used) });
  }
  if (used[0]) return used[0].root;
  // A folder deep in a project may hold scripts that would pass for projects of their own.
  const around = label === undefined ? enclosing(folder).locations : [];
  return (around[0] ?? locations[0])?.root ?? folder;
}
