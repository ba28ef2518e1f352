/**
 * Gives each folder one spelling, so that an editor and a terminal mean the same project by it. An
 * editor writes a drive's letter small, and keeps the links by which a folder was opened.
 */
import { existsSync, realpathSync } from "node:fs";
import { childPath, isInside, partsBelow } from "../common/project/paths.ts";

/** Each open folder as the editor spells it, and as it is. */
const openFolders: [editors: string, canonical: string][] = [];

export function canonicalFolder(folder: string): string {
  if (!existsSync(folder)) return withCapitalDrive(folder);
  const real = realpathSync.native(folder);
  // A mapped drive keeps its letter, since not every program can work in a network path.
  const isMapped = real.startsWith("\\\\") && !folder.startsWith("\\\\");
  return withCapitalDrive(isMapped ? realpathSync(folder) : real);
}

export function withCapitalDrive(path: string): string {
  return path.replace(/^[a-z]:/, (drive) => drive.toUpperCase());
}

export function setOpenFolders(folders: string[]): void {
  const innermostFirst = folders.map(withCapitalDrive).toSorted((a, b) => b.length - a.length);
  openFolders.length = 0;
  for (const folder of innermostFirst) openFolders.push([folder, canonicalFolder(folder)]);
}

export function fromEditor(editorsPath: string): string {
  const path = withCapitalDrive(editorsPath);
  const pair = openFolders.find(([editors]) => isInside(editors, path));
  return pair ? moved(path, pair[0], pair[1]) : path;
}

export function toEditor(canonicalPath: string): string {
  const path = withCapitalDrive(canonicalPath);
  const pair = openFolders.find(([, canonical]) => isInside(canonical, path));
  return pair ? moved(path, pair[1], pair[0]) : path;
}

function moved(path: string, from: string, to: string): string {
  return partsBelow(from, path).reduce(childPath, to);
}
