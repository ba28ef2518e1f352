import { statSync, type Stats } from "node:fs";

/** Changes when any of the files or folders does. An empty file counts as a missing one. */
export function fingerprintOf(paths: string[]): string {
  return paths
    .map((path) => statusOf(path))
    .map((it) => it && (it.size > 0 || it.isDirectory()) && `${it.ino} ${it.size} ${it.mtimeMs}`)
    .map((stamp) => stamp || "")
    .join();
}

/** Changes only when one of them is removed, or replaced by another. */
export function identityOf(paths: string[]): string {
  return paths.map((path) => statusOf(path)?.ino).join();
}

/** What cannot be examined counts as missing, as a file does on Windows while it is being deleted. */
function statusOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}
