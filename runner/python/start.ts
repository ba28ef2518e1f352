/** Starts an interpreter, and has it import Dagster and open the instance. */
import { refusal } from "../../common/protocol/problem-error.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import type { Folders } from "../client/folders.ts";
import { within } from "../within.ts";
import type { Result } from "./contract/calls.ts";
import type { NewWorker } from "./roles.ts";
import { spawnWorker } from "./spawn.ts";
import type { Worker } from "./worker.ts";

// Importing Dagster takes seconds, or a minute on a cold and busy machine. It never takes this long.
const startTimeoutMs = 180_000;

export interface Surroundings {
  runtime: Runtime;
  folders: Folders;
  forks: boolean;
}

export interface StartOptions {
  /** It has work to do after the runner's death. */
  outlivesRunner?: boolean;
  /** Kills it. */
  signal?: AbortSignal;
  onSpawn?: (worker: Worker) => void;
}

export type Started = Result<"start"> & { worker: NewWorker };

const expendable = new Set<Worker>();
process.on("exit", () => expendable.forEach((worker) => worker.kill()));

export async function startWorker(
  { runtime, folders, forks }: Surroundings,
  { outlivesRunner, signal, onSpawn }: StartOptions = {},
): Promise<Started> {
  const worker = await spawnWorker(runtime, folders.root, outlivesRunner);
  onSpawn?.(worker);
  if (!outlivesRunner) expendable.add(worker);
  signal?.addEventListener("abort", () => worker.kill());
  try {
    signal?.throwIfAborted();
    const { defaultInstance: home, settings, cache } = folders;
    const starting = worker.call("start", { home, settings, cache, forks, umask: runtime.umask });
    if (!(await within(startTimeoutMs, starting))) {
      worker.kill();
      const minutes = startTimeoutMs / 60_000;
      throw refusal("python-too-slow", { python: runtime.python, minutes });
    }
    const started = await starting;
    worker.interpreterPid = started.pid;
    return { ...started, worker };
  } catch (error) {
    worker.close();
    throw error;
  } finally {
    expendable.delete(worker);
  }
}
