/** Tells which files say something else than they did. A file that was only saved again does not. */
import { hash } from "node:crypto";
import { readdirSync, readFileSync, statSync, type Stats } from "node:fs";
import * as z from "zod/mini";
import { stampFrom } from "../client/stamps.ts";

const FileHash = z.object({
  /** While this stays, the file need not be read. */
  stamp: z.string(),
  hash: z.string(),
});

export const FileHashes = z.record(z.string(), FileHash);
export type FileHashes = z.infer<typeof FileHashes>;

// A file that changes twice within one tick of its file system's clock keeps its times.
const coarsestTickMs = 2_000;

/** A folder stands for the names in it. What is missing is left out. */
export function hashFiles(paths: string[], known: FileHashes = {}): FileHashes {
  const hashes: FileHashes = {};
  for (const path of paths) {
    const status = statusOf(path);
    if (!status) continue;
    const stamp = stampFrom(status);
    const isSettled = Date.now() - changedAt(path, status) > coarsestTickMs;
    hashes[path] =
      known[path]?.stamp === stamp
        ? known[path]
        : { stamp: isSettled ? stamp : "", hash: hash("sha256", contentOf(path, status)) };
  }
  return hashes;
}

/** Those that were added, removed or edited. */
export function changedFiles(before: FileHashes, now: FileHashes): string[] {
  return Object.keys({ ...before, ...now }).filter(
    (path) => before[path]?.hash !== now[path]?.hash,
  );
}

/** A copy or a move may keep the time of the last write, but not that of the last change. */
export function changedAt(path: string, status = statusOf(path)): number {
  return status ? Math.max(status.mtimeMs, status.ctimeMs) : 0;
}

export function statusOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Whoever needs a file that cannot be read will report that. */
function contentOf(path: string, status: Stats): Buffer | string {
  try {
    if (!status.isDirectory()) return status.isFile() ? readFileSync(path) : "";
    return String(
      readdirSync(path)
        .filter((name) => name !== "__pycache__")
        .sort(),
    );
  } catch {
    return "";
  }
}
