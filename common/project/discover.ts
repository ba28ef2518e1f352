/** Finds code locations without running anything: from project files, else from the source. */
import { declaredLocations, hasSource, type Discovery } from "./declared.ts";
import type { FileSystem } from "./file-system.ts";
import { guessLocations } from "./guessed.ts";
import { codeFolder, withoutRepeats } from "./locations.ts";
import { ancestors, isInside } from "./paths.ts";
import { walkFolders } from "./walk.ts";

/** Every location in `top` and below, or else those of the project that `top` is a part of. */
export function discoverLocations(files: FileSystem, top: string): Discovery {
  const folders = walkFolders(files, top);
  const found = folders.map(({ path }) => declaredLocations(files, path));
  const problems = found.flatMap((each) => each.problems);
  const declared = found.flatMap((each) => each.locations);
  const present = declared.filter((each) => hasSource(files, each.workingDirectory, each.target));
  if (declared.length === 0) {
    const around = enclosingProject(files, top).locations;
    const own = around.filter((location) => isInside(codeFolder(location), top));
    if (own.length > 0) return { locations: own, problems };
  }
  const unclaimed = folders.filter(({ path }) => !present.some(({ root }) => isInside(root, path)));
  const { entries, scripts } = guessLocations(files, top, unclaimed);
  const best = [[...present, ...entries], scripts, declared].find((each) => each.length > 0);
  return { locations: withoutRepeats(best ?? []), problems };
}

/** What the nearest project file at or above `folder` names. The search stays in the repository. */
export function enclosingProject(files: FileSystem, folder: string): Discovery {
  for (const each of ancestors(folder)) {
    const found = declaredLocations(files, each);
    if (found.locations.length > 0 || found.problems.length > 0) return found;
    if (files.list(each)?.has(".git")) break;
  }
  return { locations: [], problems: [] };
}
