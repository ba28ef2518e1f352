/** Supplies processes that hold a code location's definitions, importing it only when that is needed. */
import pLimit from "p-limit";
import type { LimitFunction } from "p-limit";
import { keepRecent } from "../../common/collections.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { Graph } from "../../common/model/graph.ts";
import type { Period, Selection } from "../../common/model/run.ts";
import { startImport, type CodeImport, type ImportRequest } from "../python/code-import.ts";
import type { Result } from "../python/contract/calls.ts";
import type { Importer } from "../python/roles.ts";
import type { KeptImport, Purpose } from "../python/supply.ts";
import type { WarmPython } from "../python/warm-python.ts";
import { Description } from "./description.ts";
import type { Instance } from "./instance.ts";

export interface CodeRequest extends Pick<ImportRequest, "onFailure"> {
  python: WarmPython;
  env: Record<string, string>;
  instance: Instance;
  location: CodeLocation;
  purpose: Purpose;
  /** What is about to be launched. */
  selection?: Selection;
}

export interface LoadedCode {
  codeImport: CodeImport;
  /** Absent if the import could not be kept. */
  kept?: KeptImport;
  /** A launch does not wait for this. */
  graph: Promise<Graph>;
  /** Absent if no import was needed. */
  importTime?: Period;
  /** After a question. A run sees to the worker's end itself. */
  giveBack: () => Promise<void>;
}

interface Entry {
  kept: KeptImport;
  /** Its first worker would hold on to all of that run. */
  codeImport: Omit<CodeImport, "worker">;
  description: Description;
  isShareable: boolean;
  keptAt: number;
  idleTimer: NodeJS.Timeout;
}

// Each may hold hundreds of megabytes. Few people work in more code locations at once.
const maxKept = 3;
const idleMs = 15 * 60_000;

/**
 * An import that cannot be shared may read what no stamp shows, such as the clock. It runs no step,
 * and it is questioned for only so long, as the code server of `dagster dev` is until a reload.
 */
const unsharedLifeMs: Record<Purpose, number> = { exact: 0, question: 60_000, tick: 300_000 };

// A library's first trial takes about as long, and is not worth the wait after a shorter import.
const minImportMsForTrial = 1_000;

// A shell sets these anew for each command, and no import has a use for them.
const ofOneCommand = /^(_|OLDPWD|SHLVL)$/;

export class KeptImports {
  private readonly entries = new Map<string, Entry>();
  /** Requests for the same code take turns, so that they share one import. */
  private readonly turns = new Map<string, LimitFunction>();
  /** Those whose last import could not be kept. Their requests have nothing to wait for. */
  private readonly unkeepable = new Set<string>();

  async load(request: CodeRequest): Promise<LoadedCode> {
    const key = keyOf(request);
    const oneAtATime = this.turns.get(key) ?? pLimit(1);
    this.turns.set(key, oneAtATime);
    const inTurn = async (): Promise<LoadedCode | undefined> =>
      (await this.fromKept(key, request)) ??
      (this.unkeepable.has(key) ? undefined : this.importAnew(key, request));
    const loaded = (await this.fromKept(key, request)) ?? (await oneAtATime(inTurn));
    return loaded ?? this.importAnew(key, request);
  }

  private async fromKept(key: string, request: CodeRequest): Promise<LoadedCode | undefined> {
    const entry = this.entries.get(key);
    if (!entry) return undefined;
    const { purpose, selection } = request;
    const { kept, description } = entry;
    const from = Date.now();
    const isReady = kept.isReadyFor(purpose);
    const lend = (): Promise<Importer | undefined> => kept.lend(purpose, selection);
    const isTooOld = !entry.isShareable && from - entry.keptAt >= unsharedLifeMs[purpose];
    const worker = !isTooOld && (await (isReady ? lend() : shownAsImport(request, lend)));
    const isStillKept = this.entries.get(key) === entry;
    if (!worker) {
      if (isStillKept) this.release(key);
      return undefined;
    }
    if (isStillKept) {
      entry.idleTimer.refresh();
      keepRecent(this.entries, [key, entry], maxKept);
    }
    const codeImport = { ...entry.codeImport, worker };
    const importTime = isReady ? undefined : { from, to: Date.now() };
    await orDismiss(codeImport, () => description.readLayout(worker));
    const giveBack = (): Promise<void> => kept.takeBack(worker);
    return { codeImport, kept, graph: description.publish(from), importTime, giveBack };
  }

  private async importAnew(key: string, request: CodeRequest): Promise<LoadedCode> {
    const { python, env, instance, location, purpose, selection, onFailure } = request;
    const from = Date.now();
    const libraries = instance.history.snapshots.libraries(location);
    const imported = await shownAsImport(request, () =>
      startImport({ python, env, location, libraries, onFailure }),
    );
    const importTime = { from, to: Date.now() };
    const description = new Description(instance, location, imported.libraries);
    const describe = (worker: Importer): Promise<Graph> => description.describe(worker);

    return orDismiss(imported, async () => {
      const found = await keepable(imported, purpose, importTime.to - from);
      if (!found) {
        const { worker } = imported;
        this.unkeepable.add(key);
        // This process goes on to run a step, so it must be described first.
        await Promise.all([describe(worker), description.readLayout(worker)]);
        const giveBack = (): Promise<void> => python.reaper.dismiss(worker);
        return { codeImport: imported, graph: description.publish(from), importTime, giveBack };
      }
      const printed = imported.worker.takeOutput();
      const kept = python.supply.keep(imported, found);
      const worker = await kept.lendFirst(selection, describe);
      await description.readLayout(worker);
      const lasting = { ...imported, printed };
      this.keep(key, { kept, codeImport: lasting, description, isShareable: found.use === "runs" });
      const codeImport = { ...lasting, worker };
      const giveBack = (): Promise<void> => kept.takeBack(worker);
      return { codeImport, kept, graph: description.publish(from), importTime, giveBack };
    });
  }

  private keep(key: string, parts: Omit<Entry, "keptAt" | "idleTimer">): void {
    this.release(key);
    this.unkeepable.delete(key);
    const idleTimer = setTimeout(() => this.release(key), idleMs).unref();
    const entry = { ...parts, keptAt: Date.now(), idleTimer };
    keepRecent(this.entries, [key, entry], maxKept).forEach(letGo);
  }

  private release(key: string): void {
    const entry = this.entries.get(key);
    this.entries.delete(key);
    if (entry) letGo(entry);
  }
}

/** Undefined if the import cannot be kept for this purpose. It is then the caller's to use. */
async function keepable(
  { python, worker }: CodeImport,
  purpose: Purpose,
  importMs: number,
): Promise<Result<"keep"> | undefined> {
  const found = await worker.call("keep", {});
  const { use, libraries } = found;
  if (use === "nothing" || (use === "questions" && purpose === "exact")) return undefined;
  if (importMs > minImportMsForTrial) await python.tryLibraries(libraries);
  return python.supply.trials.passed(libraries).length === libraries.length ? found : undefined;
}

function shownAsImport<Value>(
  { instance, location }: CodeRequest,
  work: () => Promise<Value>,
): Promise<Value> {
  instance.emit("onImporting", { location, isImporting: true });
  return work().finally(() => instance.emit("onImporting", { location, isImporting: false }));
}

function letGo({ kept, idleTimer }: Entry): void {
  clearTimeout(idleTimer);
  kept.release();
}

function keyOf({ python, instance, location, env }: CodeRequest): string {
  const lasting = Object.entries(env).filter(([name]) => !ofOneCommand.test(name));
  return JSON.stringify([python.id, instance.id, locationId(location), location.name, lasting]);
}

async function orDismiss<Value>(
  codeImport: CodeImport,
  work: () => Promise<Value>,
): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    await codeImport.python.reaper.dismiss(codeImport.worker);
    throw error;
  }
}
