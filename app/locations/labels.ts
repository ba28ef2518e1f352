/** What code locations are called in a terminal, where two may both be named definitions.py. */
import { join, normalize, relative } from "node:path";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import { refusal } from "../../common/protocol/problem-error.ts";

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

/** Those that `label` names, or all of them if there is none. */
export function withLabel(all: CodeLocation[], label: string | undefined): CodeLocation[] {
  if (label === undefined) return all;
  const chosen = all.filter((each) => each.name === label || pathOf(each) === normalize(label));
  if (chosen.length > 0) return chosen;
  const choices = labelsOf(all);
  const locations = choices.join(", ") || "none";
  throw refusal("unknown-location", { name: label, locations }, { given: label, choices });
}
