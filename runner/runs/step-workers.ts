/** Supplies a run with workers that hold its plan, from the fork point that its import allows. */
import type { Fork } from "../../common/model/fork.ts";
import type { Place } from "../../common/model/python-error.ts";
import type { RunId } from "../../common/model/run.ts";
import { dismiss, type CodeImport } from "../python/code-import.ts";
import { changedSince, withoutCode } from "../python/fork-point.ts";
import type { StepExecutor } from "../python/roles.ts";
import { ImportForks } from "./import-forks.ts";

export interface StepWorker {
  worker: StepExecutor;
  /** Settles once the worker can execute. Importing the user's code may be slow, or fail. */
  ready: Promise<unknown>;
  /** What that import printed, less the lines that an earlier one in the run did. */
  importOutput(): string;
}

interface RunSetting {
  id: RunId;
  recipe: string;
  forkImporter: boolean;
  startMethod: string | null;
  /** Its `fork` is kept up to date. */
  record: { fork: Fork };
}

export class StepWorkers {
  private readonly codeImport: CodeImport;
  private readonly run: RunSetting;
  private readonly importLines = new Set<string>();
  private readonly imports = { count: 0, seconds: 0 };
  private forks?: ImportForks;
  /** A host that cannot be forked is as good as a fresh import, so it runs the first step itself. */
  private unusedImporter?: StepExecutor;
  private importerGone?: Promise<void>;

  constructor(codeImport: CodeImport, run: RunSetting) {
    this.codeImport = codeImport;
    this.run = run;
    if (run.startMethod)
      codeImport.worker.callAndForget("useStartMethod", { name: run.startMethod });
    if (run.forkImporter) this.forks = new ImportForks(codeImport);
    else this.unusedImporter = codeImport.worker;
  }

  /** `others` counts the steps that are still to start, so that a worker is kept ready for them. */
  async take(others: { waiting?: number; queued?: number }): Promise<StepWorker> {
    const { python, libraries } = this.codeImport;
    if (this.run.startMethod && this.codeImport.settlesStartMethod) this.dropUnusedImporter();
    if (this.importerGone) await this.importerGone;
    const planned = this.unusedImporter ?? (await this.forkImporter());
    this.unusedImporter = undefined;
    const usable = planned?.isAlive ? planned : undefined;
    const taken = usable ?? this.newWorker();
    if ((others.waiting ?? others.queued) && !this.forks) void python.prepare(libraries);
    // With steps queued, every core has better things to do.
    if (others.waiting && !others.queued) this.forks?.prepare(this.run.id);
    if (usable) {
      const importOutput = (): string => this.newOutputOf(this.codeImport.worker);
      return { worker: usable, ready: Promise.resolve(), importOutput };
    }

    const worker = await taken;
    return { worker, ready: this.importAnew(worker), importOutput: () => this.newOutputOf(worker) };
  }

  dropUnusedImporter(): void {
    if (this.unusedImporter)
      this.importerGone = dismiss(this.codeImport.python, this.unusedImporter);
    this.unusedImporter = undefined;
  }

  async close(): Promise<void> {
    this.dropUnusedImporter();
    await Promise.all([this.forks?.close(), this.importerGone]);
  }

  private newOutputOf(importer: StepExecutor): string {
    const printed = importer === this.codeImport.worker ? (this.codeImport.printed ?? "") : "";
    const lines = (printed + importer.takeOutput()).split(/(?<=\n)/);
    const fresh = lines.filter((line) => !this.importLines.has(line));
    for (const line of fresh) this.importLines.add(line);
    return fresh.join("");
  }

  private async newWorker(): Promise<StepExecutor> {
    const { python, env, libraries } = this.codeImport;
    await python.tryLibraries(libraries);
    return python.newWorker(env, libraries);
  }

  private async importAnew(worker: StepExecutor): Promise<void> {
    const { recipe, record, startMethod } = this.run;
    const began = performance.now();
    await worker.call("load", { location: this.codeImport.location, recipe, method: startMethod });
    await worker.call("replan", { recipe });
    this.imports.count += 1;
    this.imports.seconds += (performance.now() - began) / 1000;
    record.fork = { ...record.fork, importSeconds: this.imports.seconds / this.imports.count };
  }

  private async forkImporter(): Promise<StepExecutor | undefined> {
    try {
      const taken = await this.forks?.take();
      if (!taken || "worker" in taken) return taken?.worker;
      const { path, place } = taken.changed;
      this.stopForking(changedSince(this.codeImport, path), place);
    } catch {
      this.stopForking("The process that held the code ended");
    }
    return undefined;
  }

  private stopForking(cause: string, place?: Place): void {
    if (!this.forks) return;
    this.run.record.fork = withoutCode(this.codeImport, cause, place);
    this.forks.retire();
    this.forks = undefined;
  }
}
