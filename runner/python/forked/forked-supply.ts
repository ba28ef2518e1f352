/** Forks every worker from a process that has imported what it needs. Linux only. */
import { hash } from "node:crypto";
import { join } from "node:path";
import { keepRecent } from "../../../common/collections.ts";
import type { RunId } from "../../../common/model/run.ts";
import { fingerprintOf } from "../../fingerprint.ts";
import type { Reaper } from "../reaper.ts";
import { Revived } from "../revived.ts";
import type { Clerk, NewWorker } from "../roles.ts";
import { workerFolder } from "../spawn.ts";
import {
  isCurrent,
  type Copies,
  type Imported,
  type KeptImport,
  type PlannedRun,
  type Supply,
  type SupplySetting,
} from "../supply.ts";
import { ForkParent } from "./fork-parent.ts";
import { HostForks } from "./host-forks.ts";
import { KeptParent } from "./kept-parent.ts";
import { Trials } from "./trials.ts";

// One for each code location in use, which is seldom more than this.
const maxLibraryParents = 3;

export class ForkedSupply implements Supply {
  readonly trials: Trials;
  // They are back in milliseconds. This is longer than the pause between two polls of an instance.
  readonly helperLingerMs = 6_000;
  private readonly dagster: Revived<ForkParent>;
  private readonly withLibraries = new Map<string, Revived<ForkParent>>();
  private readonly reaper: Reaper;

  constructor(setting: SupplySetting) {
    const { reaper } = setting;
    const unused = [setting.first];
    this.reaper = reaper;
    this.dagster = this.parentFrom(async () => {
      const worker = unused.pop() ?? (await setting.start());
      await worker.call("rehearse", {});
      return worker;
    });
    this.trials = new Trials({
      file: join(setting.cache, `trials-${hash("sha256", setting.python)}.json`),
      installed: fingerprintOf([workerFolder, ...setting.installed]),
      newWorker: async () => reaper.enrol(await this.take([]), {}),
      end: (worker) => reaper.end(worker),
    });
    void this.prepare([]);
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

  newClerk(): Promise<Clerk> {
    return this.take([]);
  }

  prepare(libraries: string[]): Promise<unknown> {
    return this.parentFor(libraries)
      .get()
      .catch(() => undefined);
  }

  expect(_run: RunId, libraries: string[], steps: number): void {
    if (steps > 0) void this.prepare(libraries);
  }

  keep({ worker }: Imported): KeptImport {
    return new KeptParent(worker, this.reaper);
  }

  copiesOf({ worker }: Imported, run: PlannedRun): Copies {
    return new HostForks(worker, run.id, this.reaper);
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
      return { value: new ForkParent(worker, this.reaper), ended: worker.ended };
    });
  }
}

function retire(parent: Revived<ForkParent>): void {
  parent.dismiss((started) => started.retire());
}
