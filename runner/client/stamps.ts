/** What the runner and its analyser say to each other, and how both tell that a file has changed. */
import { createHash } from "node:crypto";
import { readdirSync, statSync, type Stats } from "node:fs";
import type { PackedCodeKeys } from "../../common/model/code-key.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";

/** What an analysis has read or looked for, by path. */
export interface Stamps {
  files: [path: string, stamp: string][];
  folders: [path: string, stamp: string, names: string][];
}

/** A file as it was at a launch. It stands in for the one on the disk. */
export interface HeldFile {
  stamp: string;
  bytes: Uint8Array;
}

export type HeldFiles = ReadonlyMap<string, HeldFile>;

export interface KeysQuestion {
  location: CodeLocation;
  held: HeldFiles;
}

export interface KeysAnswer {
  keys: PackedCodeKeys;
  stamps: Stamps;
}

/** Empty for what is missing. Take it before reading, so that a later write shows. */
export function stampOf(path: string): string {
  try {
    return stampFrom(statSync(path, { throwIfNoEntry: false }));
  } catch {
    return "";
  }
}

export function stampFrom(status: Stats | undefined): string {
  return status ? `${status.ino} ${status.size} ${status.mtimeMs} ${status.ctimeMs}` : "";
}

export function sizeIn(stamp: string): number {
  return Number(stamp.split(" ")[1] ?? 0);
}

/** Unlike the time of the last write, this one cannot be set back, and a rename moves it too. */
export function changeTimeIn(stamp: string): number {
  return Math.floor(Number(stamp.split(" ")[3] ?? 0));
}

/** A run's passing files and Python's caches touch a folder, and leave this as it was. */
export function namesIn(folder: string): string {
  try {
    const names = readdirSync(folder).filter((name) => name !== "__pycache__");
    return createHash("sha1").update(names.sort().join("/")).digest("base64");
  } catch {
    return "";
  }
}

export function changedFiles(files: Stamps["files"], held?: HeldFiles): string[] {
  const stampNow = (path: string): string => held?.get(path)?.stamp ?? stampOf(path);
  return files.filter(([path, stamp]) => stampNow(path) !== stamp).map(([path]) => path);
}

export function changedFolders(folders: Stamps["folders"]): string[] {
  return folders
    .filter(([path, stamp, names]) => stampOf(path) !== stamp && namesIn(path) !== names)
    .map(([path]) => path);
}
