/** The import path and the environment that a code location is loaded with. */
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { FileSystem } from "../../common/project/file-system.ts";
import {
  ancestors,
  childPath,
  isInside,
  parentPath,
  resolvePath,
} from "../../common/project/paths.ts";
import { walkFolders } from "../../common/project/walk.ts";
import type { Surroundings, Tools } from "./evaluator/program.ts";

export interface Shell {
  variables: Record<string, string | undefined>;
  tools: Tools;
}

const packageMarkers = ["pyproject.toml", "setup.py", "setup.cfg"];

export function surroundingsOf(
  files: FileSystem,
  shell: Shell,
  folder: string,
  location: CodeLocation,
): Surroundings {
  const { root, workingDirectory } = location;
  const environment = environmentOf(files, shell, root);
  const pythonPath = (environment.get("PYTHONPATH") ?? "")
    .split(root.startsWith("/") ? ":" : ";")
    .filter(Boolean);
  const importPaths = [
    workingDirectory,
    ...pythonPath.map((path) => resolvePath(root, path)),
    ...guessedFolder(location),
    childPath(root, "src"),
    root,
  ];
  let siblings: string[] | undefined;
  return {
    root,
    environment,
    tools: shell.tools,
    importPaths: [...new Set(importPaths)],
    siblingPaths: () => (siblings ??= packageFolders(files, folder, root)),
  };
}

/** Dagster never adds a file's own folder. It only stands in for a directory that may be wrong. */
function guessedFolder({ root, workingDirectory, target }: CodeLocation): string[] {
  if (target.kind !== "file") return [];
  const isChosen = workingDirectory !== root && isInside(workingDirectory, target.path);
  return isChosen ? [] : [parentPath(target.path)];
}

/** As in Dagster, `.env` overrides the shell and expands `${NAME}`. */
function environmentOf(files: FileSystem, shell: Shell, root: string): Map<string, string> {
  const environment = new Map<string, string>();
  for (const [name, value] of Object.entries(shell.variables))
    if (value !== undefined) environment.set(name, value);
  for (const [name, value = ""] of Object.entries(
    shell.tools.parseDotenv(files.read(childPath(root, ".env")) ?? ""),
  )) {
    environment.set(
      name,
      value.replace(
        /\$\{(\w+)(?::-([^}]*))?\}/g,
        (_, inner: string, fallback?: string) => environment.get(inner) ?? fallback ?? "",
      ),
    );
  }
  return environment;
}

/** Where the installable packages of the repository lie, those nearest to `root` first. */
function packageFolders(files: FileSystem, folder: string, root: string): string[] {
  const above = ancestors(root);
  const top = above.find((each) => files.list(each)?.has(".git")) ?? folder;
  const distance = (path: string): number =>
    above.findIndex((each) => ancestors(path).includes(each));
  const projects = walkFolders(files, top)
    .filter(({ files: names }) => packageMarkers.some((marker) => names.includes(marker)))
    .map(({ path }) => ({ path, distance: distance(path) }))
    .sort((a, b) => a.distance - b.distance)
    .flatMap(({ path }) => [childPath(path, "src"), path]);
  // A package at the top may be copied into each location's image, with no project file.
  return [...new Set([...projects, top])];
}
