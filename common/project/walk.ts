/** Lists a project's own files: never those of a virtual environment or an ignored folder. */
import ignore, { type Ignore } from "ignore";
import type { FileSystem, Listing } from "./file-system.ts";
import { childPath, partsBelow } from "./paths.ts";

const toolFolders = new Set(["node_modules", "site-packages", "__pycache__", "dbt_packages"]);

// No project nests this deep.
const maxDepth = 24;

// Past this many the folder is a home directory or a data set, and walking on only costs time.
const maxFolders = 20_000;

export interface Folder {
  path: string;
  /** The names of its files, without the ignored ones. */
  files: string[];
}

interface IgnoreFile {
  folder: string;
  rules: Ignore;
}

/** Shallow folders come first. */
export function walkFolders(files: FileSystem, top: string): Folder[] {
  const folders: Folder[] = [];
  const queue = [{ path: top, depth: 0, inherited: [] as IgnoreFile[] }];
  for (const { path, depth, inherited } of queue) {
    const listing = depth > 0 && files.isLoop?.(path) ? undefined : files.list(path);
    if (!listing || (depth > 0 && isEnvironment(listing))) continue;
    const text = listing.has(".gitignore") ? files.read(childPath(path, ".gitignore")) : undefined;
    const ignores = text ? [...inherited, { folder: path, rules: ignore().add(text) }] : inherited;
    const folder: Folder = { path, files: [] };
    for (const [name, kind] of listing) {
      const entry = childPath(path, name);
      if (name.startsWith(".") || isIgnored(ignores, entry, kind)) continue;
      if (kind === "file") folder.files.push(name);
      else if (!toolFolders.has(name) && depth < maxDepth && queue.length < maxFolders) {
        queue.push({ path: entry, depth: depth + 1, inherited: ignores });
      }
    }
    folders.push(folder);
  }
  return folders;
}

export function walkFiles(files: FileSystem, top: string): string[] {
  return walkFolders(files, top).flatMap((folder) =>
    folder.files.map((name) => childPath(folder.path, name)),
  );
}

function isEnvironment(listing: Listing): boolean {
  return listing.has("pyvenv.cfg") || listing.has("conda-meta");
}

function isIgnored(ignores: IgnoreFile[], path: string, kind: "file" | "folder"): boolean {
  for (const { folder, rules } of ignores.toReversed()) {
    const verdict = rules.test(partsBelow(folder, path).join("/") + (kind === "folder" ? "/" : ""));
    if (verdict.ignored || verdict.unignored) return verdict.ignored;
  }
  return false;
}
