/** Finds code locations on disk. It is loaded on demand, since a launch with -f needs no parsers. */
import { locationId } from "../../common/model/code-location.ts";
import { declaredLocations, hasSource, type Discovery } from "../../common/project/declared.ts";
import { discoverLocations, enclosingProject } from "../../common/project/discover.ts";
import type { FileSystem } from "../../common/project/file-system.ts";
import { disk } from "../../language-server/disk.ts";

export function discover(folder: string, files: FileSystem = disk): Discovery {
  // As in Dagster, a project file in the folder itself has the last word.
  for (const search of [declaredLocations, discoverLocations]) {
    const found = search(files, folder);
    if (found.locations.length > 0 || found.problems.length > 0) return found;
  }
  return enclosingProject(files, folder);
}

export function enclosing(folder: string): Discovery {
  return enclosingProject(disk, folder);
}

/** The locations that the editor works with, and those that it passes over for want of source. */
export function discoverWithAbsent(folder: string): Discovery {
  const { locations, problems } = discoverLocations(disk, folder);
  const used = new Set(locations.map(locationId));
  const absent = declaredLocations(disk, folder).locations.filter(
    (each) => !used.has(locationId(each)) && !hasSource(disk, each.workingDirectory, each.target),
  );
  return { locations: [...locations, ...absent], problems };
}
