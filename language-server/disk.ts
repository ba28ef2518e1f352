/** The real file system. */
import { readdirSync, readFileSync, statSync, type Dirent } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { FileSystem } from "../common/project/file-system.ts";

// The largest dbt manifests are about this big. Anything larger is data, not definitions.
const maxFileBytes = 256 * 2 ** 20;

const utf8 = new TextDecoder();

export const disk: FileSystem = {
  home: homedir(),

  read: (path) =>
    unlessUnreadable(() => {
      const stats = statSync(path);
      // Reading a pipe or a device might never end.
      return stats.isFile() && stats.size <= maxFileBytes
        ? utf8.decode(readFileSync(path))
        : undefined;
    }),

  list: (folder) =>
    unlessUnreadable(() => {
      const entries = readdirSync(folder, { withFileTypes: true });
      entries.sort((a, b) => (a.name < b.name ? -1 : 1));
      const kinds = new Map<string, "file" | "folder">(
        entries.map((entry) => [entry.name, isFolder(folder, entry) ? "folder" : "file"]),
      );
      const links = entries.filter((entry) => entry.isSymbolicLink()).map(({ name }) => name);
      return links.length > 0 ? Object.assign(kinds, { links: new Set(links) }) : kinds;
    }),
};

function isFolder(folder: string, entry: Dirent): boolean {
  if (!entry.isSymbolicLink()) return entry.isDirectory();
  return unlessUnreadable(() => statSync(join(folder, entry.name)).isDirectory()) ?? false;
}

function unlessUnreadable<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
