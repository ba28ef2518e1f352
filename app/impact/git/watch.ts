/** Hears of commits, checkouts and fetches. An editor's own watcher leaves git's folder out. */
import { watch, type FSWatcher } from "node:fs";
import { resolve } from "node:path";
import { gitLine } from "./program.ts";

export async function watchRevisions(top: string, onMoved: () => void): Promise<FSWatcher[]> {
  const folders = await gitLine(top, "rev-parse", "--git-dir", "--git-common-dir");
  const [own = ".git", common = own] = folders?.split("\n") ?? [];
  const places = [
    { folder: resolve(top, own), recursive: false },
    { folder: resolve(top, common, "refs"), recursive: true },
    { folder: resolve(top, common, "reftable"), recursive: false },
  ];
  return places.flatMap(({ folder, recursive }) => {
    try {
      // Each `git status` takes a lock on the index, and may rewrite it.
      return watch(folder, { recursive, persistent: false }, (_, name) => {
        if (!name?.startsWith("index")) onMoved();
      }).on("error", onMoved);
    } catch {
      // The folder is absent, or the system has no watches left. An edit still brings news.
      return [];
    }
  });
}
