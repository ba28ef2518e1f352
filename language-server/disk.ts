/** The real file system. */
import { isUtf8 } from "node:buffer";
import { lstatSync, readdirSync, readFileSync, realpathSync, statSync, type Dirent } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { FileSystem } from "../common/project/file-system.ts";
import { ancestors, isInside } from "../common/project/paths.ts";

// The largest dbt manifests are about this big. Anything larger is data, not definitions.
const maxFileBytes = 256 * 2 ** 20;

const utf8 = new TextDecoder();

export type BytesAt = (path: string) => Buffer | undefined;

/** The reading of a file system whose bytes come from `bytesAt`. */
export function filesOver(bytesAt: BytesAt): Omit<FileSystem, "list" | "isLoop"> {
  return {
    home: homedir(),

    read(path) {
      const bytes = bytesAt(path);
      return bytes && (declaredDecoder(path, bytes) ?? utf8).decode(bytes);
    },

    readBinary: (path) => bytesAt(path)?.toString("latin1"),

    isMisencoded(path) {
      const bytes = bytesAt(path);
      return !!bytes && !isUtf8(bytes) && declaredEncoding(path, bytes) === undefined;
    },
  };
}

export const disk: FileSystem = {
  ...filesOver(bytesOf),

  isLoop: (folder) =>
    unlessUnreadable(() => {
      if (!lstatSync(folder).isSymbolicLink()) return false;
      const target = realpathSync(folder);
      return ancestors(folder).some(
        (above) => above !== folder && isInside(target, realpathSync(above)),
      );
    }) ?? false,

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

export function bytesOf(path: string): Buffer | undefined {
  return unlessUnreadable(() => {
    const stats = statSync(path);
    // Reading a pipe or a device might never end.
    return stats.isFile() && stats.size <= maxFileBytes ? readFileSync(path) : undefined;
  });
}

/** A Python file may name another encoding than UTF-8, in a comment on its first two lines. */
function declaredEncoding(path: string, bytes: Buffer): string | undefined {
  if (!path.endsWith(".py")) return undefined;
  const name = /^(?:.*\r?\n)??[ \t]*#.*?coding[:=][ \t]*([\w.-]+)/.exec(
    bytes.toString("latin1", 0, 400),
  )?.[1];
  return name === undefined || /^utf[-_]?8/i.test(name) ? undefined : name;
}

function declaredDecoder(path: string, bytes: Buffer): typeof utf8 | undefined {
  const name = declaredEncoding(path, bytes)?.replace(/^latin[-_]/i, "latin");
  return name === undefined ? undefined : unlessUnreadable(() => new TextDecoder(name));
}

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
