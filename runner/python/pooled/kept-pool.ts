/** A kept import that cannot be forked. Other workers repeat it ahead, and each serves one step. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Selection } from "../../../common/model/run.ts";
import { within } from "../../within.ts";
import type { Result } from "../contract/calls.ts";
import type { Importer, NewWorker } from "../roles.ts";
import type { Changed, Imported, KeptImport, Purpose, SupplySetting } from "../supply.ts";
import { Pool, type Order } from "./pool.ts";

export interface PoolSetting extends Pick<SupplySetting, "reaper" | "cache"> {
  newWorker(order: Order): Promise<NewWorker>;
  onLent(worker: Importer): void;
}

// One that takes longer is still busy with a question that was given up.
const settleMs = 1_000;
// What a worker has printed comes by another pipe than its replies.
const outputLagMs = 10;

class Outdated extends Error {
  readonly changed: Changed;

  constructor(changed: Changed) {
    super(`${changed.path} has changed.`);
    this.changed = changed;
  }
}

export class KeptPool implements KeptImport {
  readonly spares: Pool<Importer>;
  readonly objects: number;
  private readonly imported: Imported;
  private readonly setting: PoolSetting;
  private readonly isShareable: boolean;
  /** The import as the user last asked for it. Spares repeat that, and never run a later edit. */
  private vouched = "";
  /** Has run the user's code for a question or a tick, so it serves only those, as Dagster's code server does. */
  private answerer?: Importer;
  private isReleased = false;

  constructor(imported: Imported, { use, objects }: Result<"keep">, setting: PoolSetting) {
    this.imported = imported;
    this.setting = setting;
    this.objects = objects;
    this.isShareable = use === "runs";
    // They are killed, since the import's exit handlers must run only for a step.
    this.spares = new Pool(
      (order) => this.importAhead(order),
      (worker) => this.end(worker),
    );
  }

  get servesRuns(): boolean {
    return this.isShareable && !this.isReleased;
  }

  async lendFirst(
    _selection: Selection | undefined,
    describe: (worker: Importer) => Promise<unknown>,
  ): Promise<Importer> {
    const { worker } = this.imported;
    if (this.isShareable) this.vouched = await worker.call("vouch", {});
    await describe(worker);
    this.setting.onLent(worker);
    return worker;
  }

  isReadyFor(purpose: Purpose): boolean {
    return this.spares.hasReady || (purpose !== "exact" && this.answerer !== undefined);
  }

  async lend(purpose: Purpose): Promise<Importer | undefined> {
    const answerer = purpose === "exact" ? undefined : this.takeAnswerer();
    if (answerer && (await answerer.call("catchUp", {}).catch(() => false))) return answerer;
    if (answerer) this.end(answerer);
    const taken = this.isShareable ? await this.takeSpare().catch(() => undefined) : undefined;
    if (!taken || !("worker" in taken)) return undefined;
    this.setting.onLent(taken.worker);
    return taken.worker;
  }

  /** One that has caught up with edits. Rejects if the import cannot be repeated. */
  async takeSpare(): Promise<{ worker: Importer } | { changed: Changed }> {
    const worker = await this.spares.take().catch((error: unknown) => {
      if (error instanceof Outdated) return error;
      throw error;
    });
    if (worker instanceof Outdated) return { changed: worker.changed };
    try {
      if (await worker.call("catchUp", {})) {
        this.vouched = await worker.call("vouch", {});
        return { worker };
      }
      const changed = await worker.call("changed", {});
      if (!changed) throw new Error("The state of a component has changed.");
      this.end(worker);
      return { changed };
    } catch (error) {
      this.end(worker);
      throw error;
    }
  }

  async takeBack(worker: Importer): Promise<void> {
    const settling = worker.call("settle", {}).catch(() => "nothing" as const);
    const use = (await within(settleMs, settling)) ? await settling : "nothing";
    if (use === "questions") await sleep(outputLagMs);
    if (use === "nothing" || this.isReleased || (use === "questions" && this.answerer)) {
      return this.setting.reaper.dismiss(worker);
    }
    worker.listen(undefined);
    if (use === "runs") this.spares.putBack(worker);
    else this.answerer = worker;
  }

  release(): void {
    this.isReleased = true;
    this.spares.drain();
    const answerer = this.takeAnswerer();
    if (answerer) this.end(answerer);
  }

  private takeAnswerer(): Importer | undefined {
    const { answerer } = this;
    this.answerer = undefined;
    return answerer;
  }

  private async importAhead(order: Order): Promise<Importer> {
    const { location, launchEnv } = this.imported;
    const { reaper, cache } = this.setting;
    const worker = await reaper.enrol(await this.setting.newWorker(order), launchEnv);
    try {
      order.signal?.throwIfAborted();
      const { vouched } = this;
      // With other data, even the same code might never end, or make a folder that was deleted.
      const changed = await worker.call("differs", { vouched });
      if (changed) throw new Outdated(changed);
      await worker.call("load", { location, cache, vouched });
      const { use } = await worker.call("keep", {});
      if (use !== "runs") throw new Error("The import can no longer be shared.");
    } catch (error) {
      this.end(worker);
      throw error;
    }
    // The first import has shown what it prints.
    worker.takeOutput();
    return worker;
  }

  private end(worker: Importer): void {
    void this.setting.reaper.end(worker);
  }
}
