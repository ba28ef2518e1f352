/** What code locations are called in a terminal, where two may both be named definitions.py. */
import { join, relative } from "node:path";
import { locationId, type CodeLocation } from "../common/model/code-location.ts";

/** Its name, or its path if another has that name too. `--location` takes either. */
export function labelOf(location: CodeLocation, among: CodeLocation[]): string {
  const isShared = among.some(
    (other) => other.name === location.name && locationId(other) !== locationId(location),
  );
  return isShared ? pathOf(location) : location.name;
}

export function labelsOf(locations: CodeLocation[]): string[] {
  return locations.map((location) => labelOf(location, locations));
}

export function listLabels(locations: CodeLocation[]): string {
  return labelsOf(locations).join(", ");
}

export function pathOf({ target, workingDirectory, attribute }: CodeLocation): string {
  const path = target.kind === "file" ? target.path : join(workingDirectory, target.name);
  return [relative(".", path), attribute].filter(Boolean).join(":");
}
