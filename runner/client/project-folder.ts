/** Where a project's data lives, and how a client finds the runner that holds it. */
import envPaths from "env-paths";
import { createHash } from "node:crypto";
import { readdirSync, realpathSync } from "node:fs";
import { basename, join, resolve } from "node:path";

/** Local and outside the repository, since SQLite's WAL fails on network and synced folders. */
export function projectFolder(root: string, home = process.env.DAGLENS_HOME): string {
  home ||= envPaths("daglens", { suffix: "" }).data;
  const path = realpathSync.native(root);
  return resolve(home, "projects", `${basename(path)}-${shortHash(path)}`);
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

export interface Handshake {
  /** Answers with the runner's version. Other calls are served only if that and the token match. */
  hello(client: { token: string; version: string }): Promise<string>;
}
