/** Where a project's data lives, and how a client finds the runner that holds it. */
import { createHash } from "node:crypto";
import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import envPaths from "env-paths";
import { hasMovedTo, identify, isSameFolder, ownerOf } from "./project-identity.ts";

/** Local and outside the repository, since SQLite's WAL fails on network and synced folders. */
export function projectFolder(root: string, home = process.env.DAGLENS_HOME): string {
  home ||= envPaths("daglens", { suffix: "" }).data;
  const now = identify(root);
  const usual = resolve(home, "projects", `${basename(now.path)}-${shortHash(now.path)}`);
  const owner = ownerOf(usual);
  if (owner ? owner.path === now.path && isSameFolder(owner, now) : existsSync(usual)) return usual;

  // The data stays where it is when a project moves, since stored outputs are known by their paths.
  const owned = foldersIn(dirname(usual)).flatMap((folder) => {
    const was = ownerOf(folder);
    return was ? { folder, was } : [];
  });
  const here = owned.filter(({ was }) => was.path === now.path);
  const found =
    here.find(({ was }) => isSameFolder(was, now)) ??
    owned.find(({ was }) => was.path !== now.path && hasMovedTo(was, now)) ??
    here[0];
  return found?.folder ?? (owner ? `${usual}-${shortHash(now.inode + now.born)}` : usual);
}

/** The `home` under which `projectFolder` gave this folder. */
export function homeOf(dataFolder: string): string {
  return dirname(dirname(dataFolder));
}

function foldersIn(parent: string): string[] {
  return existsSync(parent) ? readdirSync(parent).map((name) => join(parent, name)) : [];
}

/** There is one for each Dagster instance that the project has used. */
export function historyFiles(folder: string): string[] {
  try {
    const names = readdirSync(folder).filter((name) => name.endsWith(".sqlite"));
    return names.map((name) => join(folder, name));
  } catch {
    return [];
  }
}

export function shortHash(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 12);
}

/** Written by the runner once it listens, and readable by its user alone. */
export interface Address {
  socket: string;
  token: string;
  pid: number;
}

export function addressFile(folder: string): string {
  return join(folder, "runner.json");
}
