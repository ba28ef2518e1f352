/** A project has one history for each Dagster instance, and shows the one that it used last. */
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join, sep } from "node:path";
import type { RunId } from "../../common/model/run.ts";
import { shortHash } from "../client/project-folder.ts";
import { ProblemError } from "../problem-error.ts";
import { History } from "./history.ts";
import { recover } from "./recovery.ts";

export class Histories {
  private readonly folder: string;
  private readonly pointer: string;
  private readonly onReplaced: () => void;
  private readonly opened = new Map<string, History>();
  private instance?: string;

  constructor(folder: string, onReplaced: () => void) {
    this.folder = folder;
    this.onReplaced = onReplaced;
    this.pointer = pointerIn(folder);
    if (existsSync(this.pointer)) this.instance = readFileSync(this.pointer, "utf8");
  }

  /** Undefined until Python has been started for the project once. */
  get current(): History | undefined {
    return this.instance === undefined ? undefined : this.open(this.instance);
  }

  use(instance: string): History {
    const history = this.open(instance);
    if (instance !== this.instance) {
      this.point(instance);
      this.instance = instance;
      this.onReplaced();
    }
    return history;
  }

  /** A client may still be following a run in the history that was current before. */
  holding(run: RunId): History | undefined {
    return [this.current, ...this.opened.values()].find((history) => history?.runs.has(run));
  }

  close(): void {
    for (const history of this.opened.values()) history.close();
  }

  private open(instance: string): History {
    const opened = this.opened.get(instance);
    if (opened) return opened;
    const history = new History(fileOf(this.folder, instance));
    try {
      recover(history);
    } catch (error) {
      history.close();
      throw error;
    }
    this.opened.set(instance, history);
    return history;
  }

  private point(instance: string): void {
    try {
      writeFileSync(`${this.pointer}.new`, instance);
      renameSync(`${this.pointer}.new`, this.pointer);
    } catch (error) {
      const cause = (error as Error).message;
      throw new ProblemError({ kind: "store-failed", path: this.folder, cause });
    }
  }
}

/** A history is known by its instance's path, and an instance inside the project moves with that. */
export function followInstance(folder: string, from: string, to: string): void {
  const was = existsSync(pointerIn(folder)) ? readFileSync(pointerIn(folder), "utf8") : "";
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
