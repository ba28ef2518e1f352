import { statSync } from "node:fs";

/** Changes when any of the files or folders does. An empty file counts as a missing one. */
export function fingerprintOf(paths: string[]): string {
  return paths
    .map((path) => statSync(path, { throwIfNoEntry: false }))
    .map((it) => it && (it.size > 0 || it.isDirectory()) && `${it.ino} ${it.size} ${it.mtimeMs}`)
    .map((stamp) => stamp || "")
    .join();
}

/** Changes only when one of them is removed, or replaced by another. */
export function identityOf(paths: string[]): string {
  return paths.map((path) => statSync(path, { throwIfNoEntry: false })?.ino).join();
}
