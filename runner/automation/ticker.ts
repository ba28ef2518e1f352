/** Gives one trigger its turns, one at a time, for as long as it is on. */
import type { Runtime, Site } from "../../common/protocol/runtime.ts";
import { fingerprintOf } from "../fingerprint.ts";
import { errorOf, problemOf } from "../outcomes.ts";
import type { Instance } from "../project/instance.ts";
import type { Runner } from "../runner.ts";
import type { TriggerStore } from "../store/trigger-store.ts";
import { EarlyTicks } from "./early-ticks.ts";
import { emptyTick, type Surroundings } from "./evaluate.ts";
import type { RequestQueue, RunSource } from "./request-queue.ts";
import { scheduleTurn, sensorTurn } from "./turns.ts";

// Timers stand still while the machine sleeps, so none is set further ahead than this.
const maxTimerMs = 1_000;
// Code that does not load is most likely being edited.
const retryMs = 30_000;

export interface TickerParts {
  runner: Runner;
  queue: RequestQueue;
  surroundings(instance: Instance, site: Site): Promise<Surroundings>;
}

export class Ticker implements RunSource {
  readonly instance: Instance;
  readonly store: TriggerStore;
  /** Set while the trigger ticks. */
  site?: Site;
  private readonly parts: TickerParts;
  private early = new EarlyTicks();
  private due = 0;
  private sources = { files: [] as string[], fingerprint: "" };
  private isBusy = false;
  private timer?: NodeJS.Timeout;

  constructor(instance: Instance, store: TriggerStore, parts: TickerParts) {
    this.instance = instance;
    this.store = store;
    this.parts = parts;
  }

  start(runtime: Runtime): void {
    this.site = { runtime, location: this.store.trigger.location };
    this.early = new EarlyTicks();
    this.hurry();
  }

  /** A turn that has begun is finished and stored. */
  stop(): void {
    this.site = undefined;
    clearTimeout(this.timer);
  }

  hurry(): void {
    this.due = 0;
    this.startTurnIfDue();
  }

  /** What a run has built may be what a condition waits for. */
  runEnded({ byCondition }: { byCondition: boolean }): void {
    if (!this.site || !this.store.record.forConditions) return;
    if (!byCondition) this.early.forgetRequests();
    this.hurry();
  }

  private startTurnIfDue(): void {
    clearTimeout(this.timer);
    if (!this.site || this.isBusy) return;
    const wait = this.due - Date.now();
    if (wait > 0 && fingerprintOf(this.sources.files) === this.sources.fingerprint) {
      this.timer = setTimeout(() => this.startTurnIfDue(), Math.min(wait, maxTimerMs));
      return;
    }
    this.isBusy = true;
    const release = this.parts.runner.lifetime.hold();
    void this.takeTurn(this.site)
      // Only the store can fail here, and then there is nowhere left to record it.
      .catch((error: unknown) => console.error(problemOf(error)))
      .finally(() => {
        this.isBusy = false;
        release();
        this.instance.emit("onTriggersChanged", undefined);
        this.startTurnIfDue();
      });
  }

  private async takeTurn(site: Site): Promise<void> {
    const { store, early, parts, instance } = this;
    const { project } = parts.runner;
    const take = store.trigger.kind === "schedule" ? scheduleTurn : sensorTurn;
    // A call to `hurry` in mid-turn lowers this again.
    this.due = Infinity;
    this.watch(this.sources.files);
    try {
      await project.withPython(site.runtime, async ({ id, python }) => {
        // An edit of `.env` has led to another Dagster instance, in which nobody turned this on.
        if (id !== instance.id) return this.stop();
        const turn = await project.withDefinitions(
          site,
          (definitions) =>
            take(definitions, store, {
              early,
              surroundings: () => parts.surroundings(instance, site),
            }),
          "tick",
        );
        turn.commit();
        this.due = Math.min(this.due, turn.due);
        if (String(turn.files) !== String(this.sources.files)) {
          // Nobody watched these during the turn, so an edit may have gone unseen.
          this.watch(turn.files);
          this.due = 0;
        }
        parts.queue.drain(this);
        await parts.queue.resumeBackfills(this);
        const { handover } = turn;
        if (handover) await (await python.clerk.get()).call("handOver", { handover });
      });
    } catch (thrown) {
      this.due = Math.min(this.due, Date.now() + retryMs);
      store.commit({}, emptyTick(Date.now(), { error: errorOf(thrown) }));
    }
  }

  private watch(files: string[]): void {
    this.sources = { files, fingerprint: fingerprintOf(files) };
  }
}
