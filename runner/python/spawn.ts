/** Starts a new interpreter as a worker. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { ProblemError } from "../../common/protocol/problem-error.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import type { CallName } from "./contract/calls.ts";
import type { Ending } from "./contract/process.ts";
import { withToolsOf } from "./path.ts";
import type { NewWorker, ReaperWorker } from "./roles.ts";
import { Worker } from "./worker.ts";

export const workerFolder = join(import.meta.dirname, "worker");

export function spawnWorker(
  runtime: Runtime,
  root: string,
  outlivesRunner = false,
): Promise<NewWorker> {
  return spawnPython(runtime, root, [workerFolder], outlivesRunner);
}

export function spawnReaper(runtime: Runtime, root: string): Promise<ReaperWorker> {
  return spawnPython(runtime, root, ["-I", "-S", join(workerFolder, "reaper.py")]);
}

async function spawnPython(
  { python, env }: Runtime,
  cwd: string,
  args: string[],
  outlivesRunner = false,
): Promise<Worker<CallName>> {
  // With this variable set, a step that opened an Electron program would get a bare Node.
  const { ELECTRON_RUN_AS_NODE, ...inherited } = withToolsOf(python, env);
  // Detached means leading a process group. On Windows it means that Node does not take the process
  // with it, and that it has no console, for which any but Python's windowless program opens a window.
  const windowless = outlivesRunner ? windowlessTwinOf(python) : undefined;
  const detached = process.platform !== "win32" || windowless !== undefined;
  const child = spawn(windowless ?? python, args, {
    cwd,
    env: inherited,
    detached,
    windowsHide: true,
  });
  const exit = new Promise<Ending>((resolve) => {
    child.once("exit", (code, signal) => {
      resolve(signal ? { signal: constants.signals[signal] } : { code: code ?? undefined });
    });
  });
  await once(child, "spawn").catch(() => {
    throw new ProblemError({ kind: "python-missing", python });
  });
  const { pid = 0, stdin: requests, stdout: replies, stderr: output } = child;
  return new Worker({ pid, python, requests, replies, output, exit });
}

function windowlessTwinOf(python: string): string | undefined {
  const twin = python.replace(/\.exe$/i, "w.exe");
  return twin !== python && existsSync(twin) ? twin : undefined;
}
