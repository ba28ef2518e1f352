/** Knows a project's folder again after it has been renamed or moved, and tells it from a copy. */
import {
  existsSync,
  readdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";

export interface Identity {
  /** As clients name it, and as it is without links. */
  root: string;
  path: string;
  device: string;
  inode: string;
  born: string;
  /** The name, size and time of each file at the top, which a move to another disk keeps. */
  files: string[];
}

const maxFiles = 100;

export function identify(root: string): Identity {
  const path = realpathSync.native(root);
  const { dev, ino, birthtimeNs } = statSync(path, { bigint: true });
  const entries = readdirSync(path, { withFileTypes: true }).filter((entry) => entry.isFile());
  const files = entries.slice(0, maxFiles).flatMap(({ name }) => {
    const file = statSync(join(path, name), { throwIfNoEntry: false });
    return file ? `${name} ${file.size} ${Math.floor(file.mtimeMs / 1000)}` : [];
  });
  return { root, path, device: `${dev}`, inode: `${ino}`, born: `${birthtimeNs}`, files };
}

/** That of the project which a data folder belongs to, if it has been recorded. */
export function ownerOf(folder: string): Identity | undefined {
  try {
    return JSON.parse(readFileSync(join(folder, "project.json"), "utf8")) as Identity;
  } catch {
    return undefined;
  }
}

export function setOwner(folder: string, owner: Identity): void {
  const file = join(folder, "project.json");
  writeFileSync(`${file}.${process.pid}`, JSON.stringify(owner));
  renameSync(`${file}.${process.pid}`, file);
}

export function isSameFolder(was: Identity, now: Identity): boolean {
  // An inode is given out again after a deletion, and not every file system has a time of birth.
  const isSameInode = was.device === now.device && was.inode === now.inode;
  return isSameInode && (was.born === now.born || sharesFile(was, now));
}

export function hasMovedTo(was: Identity, now: Identity): boolean {
  const left = statSync(was.path, { bigint: true, throwIfNoEntry: false });
  if (isSameFolder(was, now)) return `${left?.ino}` !== was.inode;
  // A disk that is only unplugged takes the parent with it.
  return (
    was.device !== now.device && !left && existsSync(dirname(was.path)) && sharesFile(was, now)
  );
}

function sharesFile(was: Identity, now: Identity): boolean {
  return was.files.some((file) => now.files.includes(file));
}
