/** Where a code location's source lies, and when two locations are one. */
import { locationId, type CodeLocation } from "../model/code-location.ts";
import { childPath, parentPath, resolvePath } from "./paths.ts";

/** The folder of the location's top package, or the one that holds its file. */
export function codeFolder({ workingDirectory, target }: CodeLocation): string {
  if (target.kind === "file") return parentPath(target.path);
  return childPath(workingDirectory, target.name.replace(/\..*/, ""));
}

export function distinct(locations: CodeLocation[]): CodeLocation[] {
  const ids = locations.map(locationId);
  return locations.filter((location, index) => ids.indexOf(locationId(location)) === index);
}

/**
 * Keeps the first where the project files of two folders name the same code. One may spell it as a
 * file and the other as a module, or one as a package and the other as its `definitions`.
 */
export function withoutRepeats(locations: CodeLocation[]): CodeLocation[] {
  const roots = new Map<string, string>();
  return distinct(locations).filter((location) => {
    const code = JSON.stringify([entryPath(location), location.attribute]);
    if (!roots.has(code)) roots.set(code, location.root);
    return roots.get(code) === location.root;
  });
}

function entryPath({ workingDirectory, target }: CodeLocation): string {
  const path =
    target.kind === "file"
      ? target.path.replace(/\.py$/, "")
      : resolvePath(workingDirectory, target.name.replaceAll(".", "/"));
  const isUsual = target.kind === "defs-module" || /[\\/](__init__|definitions)$/.test(path);
  return isUsual ? parentPath(path) : path;
}
