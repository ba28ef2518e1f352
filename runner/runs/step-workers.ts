/** Supplies a run with workers that hold its plan, from the fork point that its import allows. */
import type { Fork } from "../../common/model/fork.ts";
import type { Place } from "../../common/model/python-error.ts";
import type { CodeImport } from "../python/code-import.ts";
import { changedSince, withoutCode } from "../python/fork-point.ts";
import type { StepExecutor } from "../python/roles.ts";
import type { Copies, PlannedRun, StepsLeft } from "../python/supply.ts";

export interface StepWorker {
  worker: StepExecutor;
  /** When it was decided that this worker imports the code anew. */
  importsAt?: number;
  /** Settles once the worker can execute. Importing the user's code may be slow, or fail. */
  ready: Promise<unknown>;
  /** What that import printed, less the lines that an earlier one in the run did. */
  importOutput(): string;
}

interface RunSetting extends PlannedRun {
  isShared: boolean;
  /** Its `fork` is kept up to date. */
  record: { fork: Fork };
}

export class StepWorkers {
  private readonly codeImport: CodeImport;
  private readonly run: RunSetting;
  private readonly importLines = new Set<string>();
  private readonly imports = { count: 0, seconds: 0 };
  private copies?: Copies;
  /** A host that is not shared is as good as a fresh import, so it runs the first step itself. */
  private unusedImporter?: StepExecutor;
  private importerGone?: Promise<void>;

  constructor(codeImport: CodeImport, run: RunSetting) {
    this.codeImport = codeImport;
    this.run = run;
    if (run.startMethod)
      codeImport.worker.callAndForget("useStartMethod", { name: run.startMethod });
    this.copies = run.isShared ? codeImport.python.supply.copiesOf(codeImport, run) : undefined;
    if (!this.copies) this.unusedImporter = codeImport.worker;
    if (run.isShared && !this.copies) {
      run.record.fork = withoutCode(codeImport, "The instance loads secrets for each import");
    }
  }

  /** `others` counts the steps that are still to start, so that a worker is kept ready for them. */
  async take(others: StepsLeft): Promise<StepWorker> {
    if (this.run.startMethod && this.codeImport.settlesStartMethod) this.dropUnusedImporter();
    if (this.importerGone) await this.importerGone;
    const planned = this.unusedImporter ?? (await this.takeCopy());
    this.unusedImporter = undefined;
    const usable = planned?.isAlive ? planned : undefined;
    const taken = usable ?? this.newWorker();
    this.expect(others);
    if (usable) {
      const importOutput = (): string => this.newOutputOf(this.codeImport.worker);
      return { worker: usable, ready: Promise.resolve(), importOutput };
    }

    const importsAt = Date.now();
    const worker = await taken;
    return {
      worker,
      importsAt,
      ready: this.importAnew(worker),
      importOutput: () => this.newOutputOf(worker),
    };
  }

  dropUnusedImporter(): void {
    if (this.unusedImporter)
      this.importerGone = this.codeImport.python.reaper.dismiss(this.unusedImporter);
    this.unusedImporter = undefined;
  }

  async close(): Promise<void> {
    this.dropUnusedImporter();
    this.expect({});
    await Promise.all([this.copies?.close(), this.importerGone]);
  }

  private expect(steps: StepsLeft): void {
    if (this.copies) return this.copies.expect(steps);
    const { python, libraries } = this.codeImport;
    const count = (steps.waiting ?? 0) + (steps.queued ?? 0);
    python.supply.expect(this.run.id, python.supply.trials.passed(libraries), count);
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

  private async takeCopy(): Promise<StepExecutor | undefined> {
    try {
      const taken = await this.copies?.take();
      if (!taken || "worker" in taken) return taken?.worker;
      const { changed } = taken;
      this.stopSharing(changedSince(this.codeImport, changed.path), changed.place);
    } catch {
      this.stopSharing("A process that held the import, or was repeating it, ended");
    }
    return undefined;
  }

  private stopSharing(cause: string, place?: Place): void {
    if (!this.copies) return;
    this.run.record.fork = withoutCode(this.codeImport, cause, place);
    this.copies.retire();
    this.copies = undefined;
  }
}
