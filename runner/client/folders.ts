/** Where a project's Python finds its settings and its Dagster instance. */
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { dgWorkspaceOf } from "../../common/project/dg-workspace.ts";
import { projectFolder } from "./project-folder.ts";

export interface Folders {
  root: string;
  /** Those that may hold `.env` and `dagster.yaml`. The last one has the last word. */
  settings: string[];
  /** The Dagster instance to use when the environment names none. */
  defaultInstance: string;
  /** For what can be worked out again. */
  cache: string;
}

/** Projects of a `dg` workspace read each other's assets, so they share an instance, as in `dg dev`. */
export function foldersOf(root: string, dataFolder: string): Folders {
  const workspace = dgWorkspaceOf({ read }, root);
  const home = dirname(dirname(dataFolder));
  return {
    root,
    settings: workspace ? [workspace, root] : [root],
    defaultInstance: join(workspace ? projectFolder(workspace, home) : dataFolder, "dagster"),
    cache: join(dataFolder, "cache"),
  };
}

function read(file: string): string | undefined {
  return existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : undefined;
}
