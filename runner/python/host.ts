/** A worker that has freshly imported a code location, to answer questions or to host a run. */
import type { CodeLocation } from "../../common/model/code-location.ts";
import { within } from "../within.ts";
import type { WarmPython } from "./warm-python.ts";
import type { Worker } from "./worker.ts";

export interface Host {
  python: WarmPython;
  env: Record<string, string>;
  location: CodeLocation;
  worker: Worker;
  /** The libraries that the code imports, and that may be imported ahead of it. */
  libraries: string[];
}

// Time for the import's exit handlers. A thread that it started may never end by itself.
const closeGraceMs = 2_000;

/** `libraries` are those of the previous import, which are most likely wanted again. */
export async function openHost(setting: Omit<Host, "worker">): Promise<Host> {
  const { python, env, location, libraries: preloaded } = setting;
  const fromScratch = (): Promise<Host> => openHost({ ...setting, libraries: [] });

  const worker = await python.newWorker(env, preloaded).catch((error: unknown) => {
    if (preloaded.length === 0) throw error;
  });
  if (!worker) return fromScratch();

  const [load, report] = await Promise.allSettled([
    worker.call("load", { location }),
    worker.call("effects", {}),
  ]);
  const { effects = [], libraries = [] } = report.status === "fulfilled" ? report.value : {};
  // An edit may have put code ahead of a library that was imported ahead of it here.
  const misled =
    preloaded.some((name) => !libraries.includes(name)) &&
    (load.status === "fulfilled" || effects.includes("environment"));
  if (load.status === "fulfilled" && !misled) return { ...setting, worker, libraries };

  await dismiss(python, worker);
  if (load.status === "rejected" && !misled) throw load.reason;
  return fromScratch();
}

/** Returns once the worker has let go of all that its import opened. */
export async function dismiss(python: WarmPython, worker: Worker): Promise<void> {
  worker.close();
  await within(closeGraceMs, worker.ended);
  await python.reaper.end(worker);
}
