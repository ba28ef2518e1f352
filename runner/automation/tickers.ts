/** Knows which triggers are ticking. That lasts no longer than the last client that attends. */
import type { InstanceId } from "../../common/model/instance.ts";
import { triggerId, type Trigger, type TriggerStatus } from "../../common/model/trigger.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import type { Instance } from "../project/instance.ts";
import type { Runner } from "../runner.ts";
import type { TriggerStore } from "../store/trigger-store.ts";
import { RequestQueue } from "./request-queue.ts";
import { Ticker } from "./ticker.ts";

export class Tickers {
  /** A stopped ticker is kept, so that a quick off and on cannot start two turns at once. */
  private readonly tickers = new Map<string, Ticker>();
  private readonly runner: Runner;
  private readonly queue: RequestQueue;

  constructor(runner: Runner) {
    this.runner = runner;
    this.queue = new RequestQueue(runner);
    runner.lifetime.attendance.onDeserted(() => {
      for (const ticker of this.tickers.values()) ticker.stop();
    });
  }

  find(store: TriggerStore): Ticker | undefined {
    return this.tickers.get(keyOf(store));
  }

  status(store: TriggerStore): TriggerStatus {
    return store.status(this.find(store)?.site !== undefined);
  }

  instancesTicking(trigger: Trigger): InstanceId[] {
    return [...this.tickers.values()]
      .filter(({ site, store }) => site && triggerId(store.trigger) === triggerId(trigger))
      .map(({ instance }) => instance.id);
  }

  /** Does nothing if no client attends, or if the trigger ticks already. */
  start(instance: Instance, store: TriggerStore, runtime: Runtime): void {
    if (!this.runner.lifetime.attendance.isAttended || this.find(store)?.site) return;
    const ticker = this.find(store) ?? new Ticker(instance, store, this.runner, this.queue);
    this.tickers.set(keyOf(store), ticker);
    ticker.start(runtime);
  }
}

function keyOf({ database, trigger }: TriggerStore): string {
  return `${database.path} ${triggerId(trigger)}`;
}
