/** Where a code location's source lies, and when two locations are one. */
import { locationId, type CodeLocation } from "../model/code-location.ts";
import { childPath, parentPath } from "./paths.ts";

/** The folder of the location's top package, or the one that holds its file. */
export function codeFolder({ workingDirectory, target }: CodeLocation): string {
  if (target.kind === "file") return parentPath(target.path);
  return childPath(workingDirectory, target.name.replace(/\..*/, ""));
}

export function distinct(locations: CodeLocation[]): CodeLocation[] {
  const ids = locations.map(locationId);
  return locations.filter((location, index) => ids.indexOf(locationId(location)) === index);
}
