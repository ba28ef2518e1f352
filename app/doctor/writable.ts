import { accessSync, constants, existsSync, statSync } from "node:fs";
import { ancestors } from "../../common/project/paths.ts";

/** Why a folder, or a file in it, could not be written. A missing folder would have to be made. */
export function whyUnwritable(folder: string, files: string[] = []): string | undefined {
  const nearest = ancestors(folder).find((path) => existsSync(path)) ?? folder;
  if (existsSync(nearest) && !statSync(nearest).isDirectory()) return `${nearest} is not a folder.`;
  const locked = [nearest, ...files].find((path) => !isWritable(path));
  return locked && `You may not write to ${locked}. Change its owner or its permissions.`;
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK | constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
