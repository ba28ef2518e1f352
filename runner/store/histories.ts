/** A project has one history for each Dagster instance. */
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import type { InstanceId } from "../../common/model/instance.ts";
import { ProblemError } from "../../common/protocol/problem-error.ts";
import { shortHash } from "../client/project-folder.ts";
import { History } from "./history.ts";
import { recover } from "./recovery.ts";

export function hasHistory(folder: string, instance: InstanceId): boolean {
  return existsSync(fileOf(folder, instance));
}

/** Makes the file if there is none. */
export function openHistory(folder: string, instance: InstanceId): History {
  const history = new History(fileOf(folder, instance));
  try {
    recover(history);
  } catch (error) {
    history.close();
    throw error;
  }
  return history;
}

export function lastUsedInstance(folder: string): InstanceId | undefined {
  const pointer = pointerIn(folder);
  return existsSync(pointer) ? (readFileSync(pointer, "utf8") as InstanceId) : undefined;
}

export function setLastUsedInstance(folder: string, instance: InstanceId): void {
  if (lastUsedInstance(folder) === instance) return;
  try {
    writeFileSync(`${pointerIn(folder)}.new`, instance);
    renameSync(`${pointerIn(folder)}.new`, pointerIn(folder));
  } catch (error) {
    const cause = (error as Error).message;
    throw new ProblemError({ kind: "store-failed", path: folder, cause });
  }
}

/** A history is known by its instance's path, and an instance inside the project moves with that. */
export function followInstance(folder: string, from: string, to: string): void {
  const was = lastUsedInstance(folder) ?? "";
  if (!(was + sep).startsWith(from + sep)) return;
  const now = to + was.slice(from.length);
  if (existsSync(fileOf(folder, was)) && !existsSync(fileOf(folder, now))) {
    renameSync(fileOf(folder, was), fileOf(folder, now));
  }
  writeFileSync(pointerIn(folder), now);
}

function fileOf(folder: string, instance: string): string {
  return join(folder, `history-${shortHash(instance)}.sqlite`);
}

function pointerIn(folder: string): string {
  return join(folder, "instance.txt");
}
