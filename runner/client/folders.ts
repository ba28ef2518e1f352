/** Where a project's Python finds its settings and its Dagster instance. */
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, sep } from "node:path";
import { dgWorkspaceOf } from "../../common/project/dg-workspace.ts";
import type { FileSystem } from "../../common/project/file-system.ts";
import { homeOf, projectFolder } from "./project-folder.ts";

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
  const workspace = dgWorkspaceOf(projectFiles, root);
  const home = homeOf(dataFolder);
  return {
    root,
    settings: workspace ? [workspace, root] : [root],
    defaultInstance: join(workspace ? projectFolder(workspace, home) : dataFolder, "dagster"),
    cache: join(dataFolder, "cache"),
  };
}

/** Enough of the disk to read project files. */
export const projectFiles: FileSystem = {
  home: homedir(),
  read: (file) => (existsSync(file) ? new TextDecoder().decode(readFileSync(file)) : undefined),
  list: (folder) =>
    existsSync(join(folder, sep))
      ? new Map(
          readdirSync(folder, { withFileTypes: true }).map((it) => [
            it.name,
            it.isFile() ? "file" : "folder",
          ]),
        )
      : undefined,
};
