/** A worker that has freshly imported a code location, to answer questions or to start a run. */
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Importer } from "./roles.ts";
import type { Imported } from "./supply.ts";
import type { WarmPython } from "./warm-python.ts";

export interface ImportRequest {
  python: WarmPython;
  env: Record<string, string>;
  location: CodeLocation;
  /** Those of the previous import, which are most likely wanted again. */
  libraries: string[];
  /** Is given the process of an import that failed, before that is ended. It must not reject. */
  onFailure?: (worker: Importer) => Promise<void>;
}

export interface CodeImport extends Imported {
  python: WarmPython;
  /** With the variables that the import set, which Dagster's steps inherit. */
  env: Record<string, string>;
  /** The import chose or used a start method of `multiprocessing`, where a step would find one. */
  settlesStartMethod: boolean;
  /** What the import printed, where that was in another process than `worker`. */
  printed?: string;
}

export async function startImport(request: ImportRequest): Promise<CodeImport> {
  const { python, env, location } = request;
  const preloaded = python.supply.trials.passed(request.libraries);
  const fromScratch = (): Promise<CodeImport> => startImport({ ...request, libraries: [] });

  const worker = await python.newWorker(env, preloaded).catch((error: unknown) => {
    if (preloaded.length === 0) throw error;
  });
  if (!worker) return fromScratch();

  const [load, report] = await Promise.allSettled([
    worker.call("load", { location, cache: python.cache }),
    worker.call("imported", {}),
  ]);
  const imported = report.status === "fulfilled" ? report.value : undefined;
  const { ahead = [], variables = {}, settlesStartMethod = false } = imported ?? {};
  // An edit may have put code ahead of a library that was imported ahead of it here.
  const misled =
    preloaded.some((name) => !ahead.includes(name)) &&
    (load.status === "fulfilled" || Object.keys(variables).length > 0);
  if (load.status === "fulfilled" && !misled) {
    const inherited = { ...env, ...variables };
    return {
      python,
      env: inherited,
      launchEnv: env,
      location,
      worker,
      libraries: ahead,
      settlesStartMethod,
    };
  }

  if (!misled) await request.onFailure?.(worker);
  await python.reaper.dismiss(worker);
  if (load.status === "rejected" && !misled) throw load.reason;
  return fromScratch();
}
