/**
 * The disk as it would be if a commit were checked out. Ignored files, such as `.env` and dbt's
 * packages, and all outside the repository, are as they are now.
 */
import { existsSync, lstatSync, readlinkSync } from "node:fs";
import { extname, join } from "node:path";
import type { FileSystem, Listing } from "../../../common/project/file-system.ts";
import {
  ancestors,
  baseName,
  childPath,
  isInside,
  parentPath,
  resolvePath,
} from "../../../common/project/paths.ts";
import { bytesOf, disk, filesOver } from "../../../language-server/disk.ts";
import { stampOf } from "../../../runner/client/stamps.ts";
import { asCheckedOut, isBlob } from "./checked-out.ts";
import { CommitTree, sourceExtensions, type Folder, type Stored } from "./commit-tree.ts";

/** `path` passes through no link of the repository. */
type Found = { path: string } & (
  | { is: "on-disk" }
  | { is: "folder"; tree: CommitTree; folder: Folder }
  | { is: "file"; tree: CommitTree; folder: Folder; stored: Stored }
);

export class CommitFiles {
  readonly files: FileSystem;
  /** The working tree. Its source files are read only once, for both sides. */
  readonly now: FileSystem = { ...disk, ...filesOver((path) => this.#bytesNow(path)) };
  /** Submodules that have moved to another commit, and are not checked out. */
  readonly unreadFolders: string[] = [];
  readonly #top: string;
  readonly #found = new Map<string, Found | undefined>();
  readonly #sources = new Map<string, Buffer | undefined>();
  /** How to ask again for what was taken from the disk, with the answer of that time. */
  readonly #taken: { ask: () => string; answer: string }[] = [];

  constructor(top: string, commit: string) {
    this.#top = top;
    this.#found.set(top, this.#open(top, commit));
    this.files = {
      ...filesOver((path) => this.#bytes(path)),
      list: (folder) => this.#list(folder),
      isLoop: (folder) => this.#isLoop(folder),
    };
  }

  /** Whether the ignored files that were read or listed are still as they were. */
  isCurrent(): boolean {
    return this.#taken.every(({ ask, answer }) => ask() === answer);
  }

  #take(ask: () => string): void {
    this.#taken.push({ ask, answer: ask() });
  }

  #open(path: string, commit: string): Found {
    const tree = new CommitTree(path, commit, (file) => this.#bytesNow(file));
    this.unreadFolders.push(...tree.movedSubmodules.filter((each) => !isCheckedOut(each)));
    return { is: "folder", path, tree, folder: tree.root };
  }

  #bytes(path: string): Buffer | undefined {
    const found = this.#find(path);
    if (!found || found.is === "folder") return undefined;
    if (found.is === "on-disk") this.#take(() => stampOf(found.path));
    const now = this.#bytesNow(found.path);
    if (found.is === "on-disk" || (now && isBlob(now, found.stored.id))) return now;
    return asCheckedOut(found.tree.blob(found.folder, found.stored), now);
  }

  #bytesNow(path: string): Buffer | undefined {
    if (!sourceExtensions.has(extname(path))) return bytesOf(path);
    if (!this.#sources.has(path)) this.#sources.set(path, bytesOf(path));
    return this.#sources.get(path);
  }

  #list(path: string): Listing | undefined {
    const found = this.#find(path);
    if (!found || found.is === "file") return undefined;
    if (found.is === "on-disk") {
      if (isInside(this.#top, found.path)) this.#take(() => stampOf(found.path));
      return disk.list(found.path);
    }
    const { entries, counted } = found.folder;
    const now = disk.list(found.path);
    const ignoredIn = (listing: Listing | undefined): string[] =>
      [...(listing?.keys() ?? [])].filter((name) => !counted.has(name) && name !== "__pycache__");
    const ignored = ignoredIn(now);
    this.#taken.push({
      ask: () => ignoredIn(disk.list(found.path)).join("/"),
      answer: ignored.join("/"),
    });
    const kinds = new Map<string, "file" | "folder">();
    const links = new Set<string>();
    for (const name of [...new Set([...entries.keys(), ...ignored])].sort()) {
      const kind = entries.get(name)?.kind;
      if (kind ? kind === "link" : now?.links?.has(name)) {
        links.add(name);
        kinds.set(name, this.#isFolder(childPath(found.path, name)) ? "folder" : "file");
      } else if (kind) kinds.set(name, kind === "file" ? "file" : "folder");
      else kinds.set(name, now?.get(name) ?? "file");
    }
    return links.size > 0 ? Object.assign(kinds, { links }) : kinds;
  }

  #isFolder(path: string): boolean {
    const found = this.#find(path);
    return found?.is === "on-disk" ? !!disk.list(found.path) : found?.is === "folder";
  }

  #isLoop(path: string): boolean {
    const found = this.#find(path);
    if (!found) return false;
    if (found.path === path) return found.is === "on-disk" && !!disk.isLoop?.(path);
    return ancestors(parentPath(path)).some((above) =>
      isInside(found.path, this.#find(above)?.path ?? above),
    );
  }

  #find(path: string): Found | undefined {
    if (!isInside(this.#top, path)) return { is: "on-disk", path };
    if (!this.#found.has(path)) {
      // A circle of links comes back here, and leads nowhere.
      this.#found.set(path, undefined);
      this.#found.set(path, this.#search(path));
    }
    return this.#found.get(path);
  }

  #search(given: string): Found | undefined {
    const parent = this.#find(parentPath(given));
    if (!parent || parent.is === "file") return undefined;
    const name = baseName(given);
    const path = childPath(parent.path, name);
    if (path !== given) return this.#find(path);
    const linked = (target: string): Found | undefined =>
      this.#find(resolvePath(parent.path, target));

    const entry = parent.is === "folder" ? parent.folder.entries.get(name) : undefined;
    if (parent.is === "on-disk" || !entry) {
      if (parent.is === "folder" && parent.folder.counted.has(name)) return undefined;
      // dbt installs a local package as an ignored link to tracked files.
      return isLink(path) ? linked(readlinkSync(path)) : { is: "on-disk", path };
    }
    const { tree, folder } = parent;
    switch (entry.kind) {
      case "folder":
        return { is: "folder", path, tree, folder: entry };
      case "submodule":
        return isCheckedOut(path) ? this.#open(path, entry.id) : { is: "on-disk", path };
      case "file":
        return { is: "file", path, tree, folder, stored: entry };
      case "link": {
        // Where the system has no links, git writes the target into a plain file.
        const plain = isLink(path) ? undefined : bytesOf(path);
        if (plain && isBlob(plain, entry.id)) return { is: "on-disk", path };
        return linked(tree.blob(folder, entry).toString());
      }
    }
  }
}

function isCheckedOut(submodule: string): boolean {
  return existsSync(join(submodule, ".git"));
}

function isLink(path: string): boolean {
  try {
    return lstatSync(path).isSymbolicLink();
  } catch {
    return false;
  }
}
