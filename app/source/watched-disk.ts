/** The disk, with a stamp of all that was read from it, so that it can say what has changed since. */
import type { FileSystem } from "../../common/project/file-system.ts";
import { ancestors, childPath } from "../../common/project/paths.ts";
import { bytesOf, disk, filesOver } from "../../language-server/disk.ts";
import {
  changedFiles,
  changedFolders,
  changeTimeIn,
  namesIn,
  stampOf,
  type HeldFiles,
  type Stamps,
} from "../../runner/client/stamps.ts";

// Some file systems keep times to two seconds, so a newer file could change and keep its stamp.
const settleMs = 2_000;

/** A watcher's events could arrive after the question that follows an edit. Stamps cannot be late. */
export class WatchedDisk {
  readonly files: FileSystem;
  /** These stand in for the files on the disk. */
  held: HeldFiles = new Map();
  readonly #files = new Map<string, Stamps["files"][number]>();
  readonly #folders = new Map<string, Stamps["folders"][number]>();
  /** For each path whose stamp is too new to rely on, how to tell whether it is as it was. */
  readonly #unsettledFiles = new Map<string, () => boolean>();
  readonly #unsettledFolders = new Map<string, () => boolean>();

  /** The first stamp of a path stands, since what was made of the first reading may too. */
  constructor(root: string) {
    // With a new listing, a workspace would read each stranger's folder that has come since.
    const passedOver = new Map(farAbove(root).map((folder) => [folder, disk.list(folder)]));
    this.files = {
      ...disk,
      ...filesOver((path) => {
        if (!this.#files.has(path)) this.#stampFile(path);
        const held = this.held.get(path);
        return held ? Buffer.from(held.bytes) : bytesOf(path);
      }),
      list: (path) => {
        if (passedOver.has(path)) return passedOver.get(path);
        if (!this.#folders.has(path)) this.#stampFolder(path);
        return disk.list(path);
      },
    };
  }

  stamps(): Stamps {
    return { files: [...this.#files.values()], folders: [...this.#folders.values()] };
  }

  /** The paths to tell a workspace of. Each change is told once. */
  changes(): string[] {
    const stamps = this.stamps();
    const files = new Set([
      ...changedFiles(stamps.files, this.held),
      ...differing(this.#unsettledFiles, this.#files),
    ]);
    const folders = new Set([
      ...changedFolders(stamps.folders),
      ...differing(this.#unsettledFolders, this.#folders),
    ]);
    for (const file of files) this.#stampFile(file);
    for (const folder of folders) this.#stampFolder(folder);
    // A workspace finds what came or went, once it is told of any entry of the folder.
    return [...files, ...[...folders].map((folder) => childPath(folder, "entry"))];
  }

  #stampFile(path: string): void {
    const held = this.held.get(path);
    const stamp = held?.stamp ?? stampOf(path);
    this.#files.set(path, [path, stamp]);
    const bytes = held || isSettled(stamp) ? undefined : bytesOf(path);
    if (bytes) this.#unsettledFiles.set(path, () => !!bytesOf(path)?.equals(bytes));
    else this.#unsettledFiles.delete(path);
  }

  #stampFolder(path: string): void {
    const [stamp, names] = [stampOf(path), namesIn(path)];
    this.#folders.set(path, [path, stamp, names]);
    if (isSettled(stamp)) this.#unsettledFolders.delete(path);
    else this.#unsettledFolders.set(path, () => namesIn(path) === names);
  }
}

/** Each is looked at for the last time once its stamp has settled. */
function differing(
  unsettled: Map<string, () => boolean>,
  stamps: Map<string, [path: string, stamp: string, ...string[]]>,
): string[] {
  return [...unsettled].flatMap(([path, isSame]) => {
    if (isSettled(stamps.get(path)?.[1] ?? "")) unsettled.delete(path);
    return isSame() ? [] : path;
  });
}

function isSettled(stamp: string): boolean {
  return Date.now() - changeTimeIn(stamp) >= settleMs;
}

/** These are listed only in the search for a repository, and one such as /tmp changes all the time. */
function farAbove(root: string): string[] {
  const above = ancestors(root);
  const top = above.findIndex((folder) => stampOf(childPath(folder, ".git")) !== "");
  return above.slice(Math.max(top, 1) + 1);
}
