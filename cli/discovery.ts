/** Finds code locations on disk. It is loaded on demand, since a launch with -f needs no parsers. */
import { declaredLocations, type Discovery } from "../common/project/declared.ts";
import { discoverLocations, enclosingProject } from "../common/project/discover.ts";
import { disk } from "../language-server/disk.ts";

export function discover(folder: string): Discovery {
  // As in Dagster, a project file in the folder itself has the last word.
  for (const search of [declaredLocations, discoverLocations]) {
    const found = search(disk, folder);
    if (found.locations.length > 0 || found.problems.length > 0) return found;
  }
  return enclosing(folder);
}

export function enclosing(folder: string): Discovery {
  return enclosingProject(disk, folder);
}
