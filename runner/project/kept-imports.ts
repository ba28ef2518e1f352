/** Supplies processes that hold a code location's definitions, importing it only when that is needed. */
import pLimit from "p-limit";
import type { LimitFunction } from "p-limit";
import { keepRecent } from "../../common/collections.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { Graph } from "../../common/model/graph.ts";
import type { Period, Selection } from "../../common/model/run.ts";
import { dismiss, startImport, type CodeImport } from "../python/code-import.ts";
import { KeptImport, type Purpose } from "../python/kept-import.ts";
import type { WarmPython } from "../python/warm-python.ts";
import { Description } from "./description.ts";
import type { Instance } from "./instance.ts";

export interface CodeRequest {
  python: WarmPython;
  env: Record<string, string>;
  instance: Instance;
  location: CodeLocation;
  purpose: Purpose;
  /** What is about to be launched. */
  selection?: Selection;
}

export interface LoadedCode {
  /** The caller must see to its worker's end. */
  codeImport: CodeImport;
  /** A launch does not wait for this. */
  graph: Promise<Graph>;
  /** Absent if no import was needed. */
  importTime?: Period;
}

interface Entry {
  kept: KeptImport;
  description: Description;
  idleTimer: NodeJS.Timeout;
}

// Each may hold hundreds of megabytes. Few people work in more code locations at once.
const maxKept = 3;
const idleMs = 15 * 60_000;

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
    const loaded = await oneAtATime(async () => {
      const kept = await this.fromKept(key, request);
      const mayBeKept = request.python.forks && !this.unkeepable.has(key);
      return kept ?? (mayBeKept ? this.importAnew(key, request) : undefined);
    });
    return loaded ?? this.importAnew(key, request);
  }

  private async fromKept(key: string, request: CodeRequest): Promise<LoadedCode | undefined> {
    const entry = this.entries.get(key);
    if (!entry) return undefined;
    const at = Date.now();
    const { kept, description, idleTimer } = entry;
    const isCurrent = await kept.catchUp(request.purpose);
    const fork = isCurrent && (await kept.fork(request.selection).catch(() => undefined));
    if (!fork) {
      this.release(key);
      return undefined;
    }
    idleTimer.refresh();
    keepRecent(this.entries, [key, entry], maxKept);
    return orDismiss(fork, async () => {
      await description.readLayout(fork.worker);
      return { codeImport: fork, graph: description.publish(at) };
    });
  }

  private async importAnew(key: string, request: CodeRequest): Promise<LoadedCode> {
    const { python, env, instance, location, purpose, selection } = request;
    const from = Date.now();
    const libraries = python.forks ? instance.history.snapshots.libraries(location) : [];
    instance.emit("onImporting", { location, isImporting: true });
    const imported = await startImport({ python, env, location, libraries }).finally(() =>
      instance.emit("onImporting", { location, isImporting: false }),
    );
    const importTime = { from, to: Date.now() };
    const description = new Description(instance, location, imported.libraries);

    return orDismiss(imported, async () => {
      const kept = await KeptImport.from(imported, purpose, importTime.to - from);
      if (!kept) {
        this.unkeepable.add(key);
        // This process goes on to run a step, so it must be described first.
        await Promise.all([
          description.describe(imported.worker),
          description.readLayout(imported.worker),
        ]);
        return { codeImport: imported, graph: description.publish(from), importTime };
      }
      const [fork, describer] = [await kept.fork(selection), await kept.fork()];
      void description
        .describe(describer.worker)
        .finally(() => python.reaper.end(describer.worker))
        .catch(() => undefined);
      await description.readLayout(fork.worker);
      this.keep(key, kept, description);
      return { codeImport: fork, graph: description.publish(from), importTime };
    });
  }

  private keep(key: string, kept: KeptImport, description: Description): void {
    this.release(key);
    this.unkeepable.delete(key);
    const idleTimer = setTimeout(() => this.release(key), idleMs).unref();
    keepRecent(this.entries, [key, { kept, description, idleTimer }], maxKept).forEach(letGo);
  }

  private release(key: string): void {
    const entry = this.entries.get(key);
    this.entries.delete(key);
    if (entry) letGo(entry);
  }
}

function letGo({ kept, idleTimer }: Entry): void {
  clearTimeout(idleTimer);
  kept.release();
}

function keyOf({ python, instance, location, env }: CodeRequest): string {
  const lasting = Object.entries(env).filter(([name]) => !ofOneCommand.test(name));
  return JSON.stringify([python.id, instance.id, locationId(location), location.name, lasting]);
}

async function orDismiss(
  codeImport: CodeImport,
  work: () => Promise<LoadedCode>,
): Promise<LoadedCode> {
  try {
    return await work();
  } catch (error) {
    await dismiss(codeImport.python, codeImport.worker);
    throw error;
  }
}
