/** Where there is no fork: new interpreters, which are started ahead and have imported what they may. */
import { isDeepStrictEqual } from "node:util";
import type { RunId } from "../../../common/model/run.ts";
import type { Result } from "../contract/calls.ts";
import type { Clerk, NewWorker } from "../roles.ts";
import {
  isCurrent,
  type Copies,
  type Imported,
  type KeptImport,
  type LibraryTrials,
  type PlannedRun,
  type Supply,
  type SupplySetting,
} from "../supply.ts";
import type { Worker } from "../worker.ts";
import { KeptPool } from "./kept-pool.ts";
import { PoolCopies } from "./pool-copies.ts";
import { Pool, type Order } from "./pool.ts";
import { Tenancy } from "./tenancy.ts";

const maxResting = 3;
// About 260 MB, for those beyond the first. With that, all stays below what `dagster dev` takes.
const maxSpareObjects = 1_700_000;
// A short run is over by then, and has had the processor to itself.
const restDelayMs = 600;

export class PooledSupply implements Supply {
  /** A trial is about forks. A library's import in a process of its own is as Dagster's would be. */
  readonly trials: LibraryTrials = {
    run: () => Promise.resolve(),
    passed: (names) => names,
    faultOf: () => undefined,
  };
  private readonly tenancy: Tenancy;
  private readonly setting: SupplySetting;
  private readonly unused: NewWorker[];
  /** These have imported `libraries`, and none of the user's code. */
  private readonly blank: Pool<NewWorker>;
  private libraries: string[] = [];
  private readonly lenders = new WeakMap<Worker, KeptPool>();
  /** Only the import that was used last has workers waiting. */
  private latest?: KeptPool;
  private mostSteps = 1;
  private restTimer?: NodeJS.Timeout;
  private isClosed = false;

  constructor(setting: SupplySetting) {
    this.setting = setting;
    this.tenancy = new Tenancy(setting.folders, () => setting.retire());
    this.unused = [setting.first];
    this.blank = new Pool(
      (order) => this.start(this.libraries, order),
      (worker) => worker.kill(),
    );
  }

  async take(libraries: string[]): Promise<NewWorker> {
    this.restSoon();
    // A library that is there too soon misses what the code sets up for it.
    const suits = this.libraries.every((name) => libraries.includes(name));
    const missing = libraries.filter((name) => !this.libraries.includes(name));
    const worker = suits ? await this.blank.take() : undefined;
    if (worker && (await isCurrent(worker))) return preload(worker, missing);
    worker?.kill();
    return this.start(libraries, { isHurried: true });
  }

  noteRequest(): void {
    this.tenancy.renew();
  }

  newClerk(): Promise<Clerk> {
    return this.setting.start({ outlivesRunner: true });
  }

  prepare(libraries: string[]): Promise<unknown> {
    this.useLibraries(libraries);
    return this.rest();
  }

  expect(run: RunId, libraries: string[], steps: number): void {
    this.mostSteps = Math.max(this.mostSteps, steps + 1);
    if (steps > 0) this.useLibraries(libraries);
    this.blank.expect(run, steps);
  }

  keep(imported: Imported, found: Result<"keep">): KeptImport {
    const { libraries } = imported;
    const kept: KeptPool = new KeptPool(imported, found, {
      ...this.setting,
      newWorker: (order) => (order.isHurried ? this.take(libraries) : this.start(libraries, order)),
      onLent: (worker) => {
        this.lenders.set(worker, kept);
        if (this.latest !== kept) this.latest?.spares.drain();
        this.latest = kept;
        this.restSoon();
      },
    });
    return kept;
  }

  copiesOf({ worker }: Imported, run: PlannedRun): Copies | undefined {
    const kept = this.lenders.get(worker);
    const onExpect = (steps: number): void => {
      this.mostSteps = Math.max(this.mostSteps, steps + 1);
      this.restSoon();
    };
    return (
      kept && new PoolCopies({ host: worker, kept, run, reaper: this.setting.reaper, onExpect })
    );
  }

  close(): void {
    this.isClosed = true;
    this.tenancy.end();
    this.latest?.release();
    this.blank.drain();
    this.unused.pop()?.close();
  }

  private async start(libraries: string[], { isHurried, signal }: Order): Promise<NewWorker> {
    const worker = this.unused.pop() ?? (await this.setting.start({ signal }));
    if (!isHurried) await worker.call("rehearse", {});
    return preload(worker, libraries);
  }

  private useLibraries(libraries: string[]): void {
    if (!isDeepStrictEqual(libraries, this.libraries)) this.blank.drain();
    this.libraries = libraries;
  }

  private restSoon(): void {
    this.restTimer ??= setTimeout(() => void this.rest(), restDelayMs).unref();
  }

  /** Gets ready for the first steps of a run like those before it. */
  private async rest(): Promise<void> {
    clearTimeout(this.restTimer);
    this.restTimer = undefined;
    if (this.isClosed) return;
    const { latest } = this;
    const affordable = latest ? 1 + Math.floor(maxSpareObjects / latest.objects) : maxResting;
    const room = this.setting.presence.isAttended() ? Math.min(affordable, maxResting) : 0;
    const steps = Math.min(this.mostSteps, room);
    const loaded = latest?.servesRuns ? steps : 0;
    // An edit of a definition makes the loaded ones useless, so a blank one stands by if it fits.
    const blank = loaded > 0 ? Math.min(1, room - loaded) : Math.max(1, steps);
    await Promise.all([
      latest?.spares.restAt(loaded, Math.max(1, loaded)),
      this.blank.restAt(blank),
    ]);
  }
}

async function preload(worker: NewWorker, names: string[]): Promise<NewWorker> {
  if (names.length === 0) return worker;
  await worker.call("preload", { names }).catch((error: unknown) => {
    worker.close();
    throw error;
  });
  return worker;
}
