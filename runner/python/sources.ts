/** The two ways to get a worker that has Dagster imported: fork a warm one, or start one early. */
import { keepRecent } from "../../common/collections.ts";
import { ForkParent } from "./fork-parent.ts";
import { Revived } from "./revived.ts";
import type { NewWorker, ParentWorker } from "./roles.ts";
import type { Worker } from "./worker.ts";

export interface WorkerSource {
  /** `libraries` are imported already, if this source can arrange that. No import is out of date. */
  take(libraries: string[]): Promise<NewWorker>;
  /** Gets ready for a later `take`, which is also where a failure shows. */
  prepare(libraries: string[]): Promise<unknown>;
  close(): void;
}

// One for each code location in use, which is seldom more than this.
const maxLibraryParents = 3;

export class ForkedWorkers implements WorkerSource {
  private readonly dagster: Revived<ForkParent>;
  private readonly withLibraries = new Map<string, Revived<ForkParent>>();
  private readonly abandon: (child: Worker) => void;

  constructor(start: () => Promise<NewWorker>, abandon: (child: Worker) => void) {
    this.abandon = abandon;
    this.dagster = this.parentFrom(start);
  }

  async take(libraries: string[]): Promise<NewWorker> {
    const parent = await this.parentFor(libraries).get();
    if (await isCurrent(parent.worker)) {
      try {
        return await parent.fork();
      } catch (error) {
        if (parent.worker.isAlive && !parent.isRetired) throw error;
      }
    }
    // Others who found it out of date, or killed, share one successor.
    if (!parent.isRetired) {
      parent.retire();
      retire(this.parentFor(libraries));
    }
    return (await this.parentFor(libraries).get()).fork();
  }

  prepare(libraries: string[]): Promise<unknown> {
    return this.parentFor(libraries)
      .get()
      .catch(() => undefined);
  }

  close(): void {
    for (const parent of [this.dagster, ...this.withLibraries.values()]) retire(parent);
  }

  private parentFor(names: string[]): Revived<ForkParent> {
    if (names.length === 0) return this.dagster;
    const key = names.join(" ");
    const parent = this.withLibraries.get(key) ?? this.parentFrom(() => this.preload(names));
    keepRecent(this.withLibraries, [key, parent], maxLibraryParents).forEach(retire);
    return parent;
  }

  private async preload(names: string[]): Promise<NewWorker> {
    const worker = await this.take([]);
    await worker.call("preload", { names }).catch((error: unknown) => {
      worker.close();
      throw error;
    });
    return worker;
  }

  private parentFrom(start: () => Promise<NewWorker>): Revived<ForkParent> {
    return new Revived(async () => {
      const worker = await start();
      return { value: new ForkParent(worker, this.abandon), ended: worker.ended };
    });
  }
}

/** Whether it lives, and would find all that it has imported as it was. */
function isCurrent(worker: ParentWorker): Promise<boolean> {
  return worker.call("changed", {}).then(
    (changed) => !changed,
    () => false,
  );
}

function retire(parent: Revived<ForkParent>): void {
  parent.dismiss((started) => started.retire());
}

export class SpawnedWorkers implements WorkerSource {
  private readonly start: () => Promise<NewWorker>;
  private spare?: Promise<NewWorker>;

  constructor(start: () => Promise<NewWorker>) {
    this.start = start;
  }

  async take(): Promise<NewWorker> {
    const spare = this.spare;
    this.spare = undefined;
    const worker = await spare?.catch(() => undefined);
    if (worker && (await isCurrent(worker))) return worker;
    worker?.close();
    return this.start();
  }

  prepare(): Promise<unknown> {
    this.spare ??= this.start();
    return this.spare.catch(() => undefined);
  }

  close(): void {
    this.spare?.then(
      (worker) => worker.close(),
      () => undefined,
    );
  }
}
