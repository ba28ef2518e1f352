/** Supplies a run with workers that hold its plan, from the fork point that its import allows. */
import type { Fork } from "../../common/model/fork.ts";
import type { Place } from "../../common/model/python-error.ts";
import type { RunId } from "../../common/model/run.ts";
import { changedSince, withoutCode } from "../python/fork-point.ts";
import { dismiss, type Host } from "../python/host.ts";
import type { Worker } from "../python/worker.ts";
import { HostForks } from "./host-forks.ts";

export interface StepWorker {
  worker: Worker;
  /** Settles once the worker can execute. Importing the user's code may be slow, or fail. */
  ready: Promise<unknown>;
  /** What that import printed, less the lines that an earlier one in the run did. */
  importOutput(): string;
}

interface RunSetting {
  id: RunId;
  recipe: string;
  forkHost: boolean;
  startMethod: string | null;
  /** Its `fork` is kept up to date. */
  record: { fork: Fork };
}

export class StepWorkers {
  private readonly host: Host;
  private readonly run: RunSetting;
  private readonly importLines = new Set<string>();
  private readonly imports = { count: 0, seconds: 0 };
  private forks?: HostForks;
  /** A host that cannot be forked is as good as a fresh import, so it runs the first step itself. */
  private unusedHost?: Worker;
  private hostGone?: Promise<void>;

  constructor(host: Host, run: RunSetting) {
    this.host = host;
    this.run = run;
    if (run.startMethod) host.worker.tell("useStartMethod", { name: run.startMethod });
    if (run.forkHost) this.forks = new HostForks(host);
    else this.unusedHost = host.worker;
  }

  /** `others` counts the steps that are still to start, so that a worker is kept ready for them. */
  async take(others: { waiting?: number; queued?: number }): Promise<StepWorker> {
    const { python, libraries } = this.host;
    if (this.run.startMethod && this.host.settlesStartMethod) this.dropUnusedHost();
    if (this.hostGone) await this.hostGone;
    const planned = this.unusedHost ?? (await this.forkHost());
    this.unusedHost = undefined;
    const usable = planned?.isAlive ? planned : undefined;
    const taken = usable ?? this.newWorker();
    if ((others.waiting ?? others.queued) && !this.forks) void python.prepare(libraries);
    // With steps queued, every core has better things to do.
    if (others.waiting && !others.queued) this.forks?.prepare(this.run.id);
    if (usable) {
      const importOutput = (): string => this.newOutputOf(this.host.worker);
      return { worker: usable, ready: Promise.resolve(), importOutput };
    }

    const worker = await taken;
    return { worker, ready: this.importAnew(worker), importOutput: () => this.newOutputOf(worker) };
  }

  dropUnusedHost(): void {
    if (this.unusedHost) this.hostGone = dismiss(this.host.python, this.unusedHost);
    this.unusedHost = undefined;
  }

  async close(): Promise<void> {
    this.dropUnusedHost();
    await Promise.all([this.forks?.close(), this.hostGone]);
  }

  private newOutputOf(importer: Worker): string {
    const lines = importer.takeOutput().split(/(?<=\n)/);
    const fresh = lines.filter((line) => !this.importLines.has(line));
    for (const line of fresh) this.importLines.add(line);
    return fresh.join("");
  }

  private async newWorker(): Promise<Worker> {
    const { python, env, libraries } = this.host;
    await python.tryLibraries(libraries);
    return python.newWorker(env, libraries);
  }

  private async importAnew(worker: Worker): Promise<void> {
    const { recipe, record, startMethod } = this.run;
    const began = performance.now();
    await worker.call("load", { location: this.host.location, recipe, method: startMethod });
    await worker.call("replan", { recipe });
    this.imports.count += 1;
    this.imports.seconds += (performance.now() - began) / 1000;
    record.fork = { ...record.fork, importSeconds: this.imports.seconds / this.imports.count };
  }

  private async forkHost(): Promise<Worker | undefined> {
    try {
      const taken = await this.forks?.take();
      if (!taken || "worker" in taken) return taken?.worker;
      const { path, place } = taken.changed;
      this.stopForking(changedSince(this.host, path), place);
    } catch {
      this.stopForking("The process that held the code ended");
    }
    return undefined;
  }

  private stopForking(cause: string, place?: Place): void {
    if (!this.forks) return;
    this.run.record.fork = withoutCode(this.host, cause, place);
    this.forks.retire();
    this.forks = undefined;
  }
}
