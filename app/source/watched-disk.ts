/** The disk, with a note of all that was read from it, so that it can say what has changed since. */
import type { FileSystem, Listing } from "../../common/project/file-system.ts";
import { childPath } from "../../common/project/paths.ts";
import { disk } from "../../language-server/disk.ts";
import { changeTimeIn, stampOf } from "../../runner/client/stamps.ts";

interface Seen<Content> {
  stamp: string | undefined;
  content: Content;
}

// Some file systems keep times to two seconds, so a newer file could change and keep its stamp.
const settleMs = 2_000;

/** A watcher's events could arrive after the question that follows an edit. Stamps cannot be late. */
export class WatchedDisk {
  readonly #texts = new Map<string, Seen<string | undefined>>();
  readonly #listings = new Map<string, Seen<Listing | undefined>>();

  readonly files: FileSystem = {
    ...disk,
    read: (file) => noted(this.#texts, file, () => disk.read(file)),
    list: (folder) => noted(this.#listings, folder, () => disk.list(folder)),
  };

  /** The files that read differently, and the entries that have come or gone. Each is told once. */
  changes(): string[] {
    const edited = touched(this.#texts).filter(
      ([file, before]) => this.files.read(file) !== before,
    );
    const cameOrWent = touched(this.#listings).flatMap(([folder, before]) => {
      const after = this.files.list(folder);
      return [...new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])]
        .filter((name) => before?.get(name) !== after?.get(name))
        .map((name) => childPath(folder, name));
    });
    return [...edited.map(([file]) => file), ...cameOrWent];
  }
}

function noted<Content>(
  all: Map<string, Seen<Content>>,
  path: string,
  read: () => Content,
): Content {
  const seen = { stamp: settledStamp(path), content: read() };
  all.set(path, seen);
  return seen.content;
}

function touched<Content>(all: Map<string, Seen<Content>>): [string, Content][] {
  return [...all]
    .filter(([path, { stamp }]) => stamp === undefined || stamp !== stampOf(path))
    .map(([path, { content }]) => [path, content]);
}

/** Undefined while it cannot be relied on. */
function settledStamp(path: string): string | undefined {
  const stamp = stampOf(path);
  return Date.now() - changeTimeIn(stamp) < settleMs ? undefined : stamp;
}
