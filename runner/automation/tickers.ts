/** Knows which triggers are ticking. That lasts no longer than the last client that attends. */
import type { InstanceId } from "../../common/model/instance.ts";
import { triggerId, type Trigger, type TriggerStatus } from "../../common/model/trigger.ts";
import type { PendingWork } from "../../common/protocol/automation.ts";
import type { Runtime, Site } from "../../common/protocol/runtime.ts";
import type { Backfills } from "../backfills/backfills.ts";
import type { Instance } from "../project/instance.ts";
import type { Runner } from "../runner.ts";
import type { TriggerStore } from "../store/trigger-store.ts";
import type { Surroundings } from "./evaluate.ts";
import { Neighbours } from "./neighbours.ts";
import { pendingWork } from "./pending-work.ts";
import { RequestQueue } from "./request-queue.ts";
import { Ticker } from "./ticker.ts";

const conditionTag = "dagster/from_automation_condition";

export class Tickers {
  readonly neighbours: Neighbours;
  /** A stopped ticker is kept, so that a quick off and on cannot start two turns at once. */
  private readonly tickers = new Map<string, Ticker>();
  private readonly runner: Runner;
  private readonly queue: RequestQueue;

  constructor(runner: Runner, backfills: Backfills) {
    this.runner = runner;
    this.neighbours = new Neighbours(runner.project);
    this.queue = new RequestQueue(runner, backfills);
    runner.launcher.observe((run, { spec }, { id, history }) => {
      const byCondition = conditionTag in (spec.tags ?? {});
      const { backfill } = run.journal.summary;
      void run.over
        .then(async () => {
          if (this.ticking(id).length === 0) return;
          // Until its retry exists, nothing shows that the work goes on.
          if (await runner.launcher.retryOf(history, run.journal.summary.id)) return;
          // A tick after each of a backfill's runs would slow it down.
          if (backfill && history.activity.all().some(({ claim }) => claim.backfill === backfill))
            return;
          for (const ticker of this.ticking(id)) ticker.runEnded({ byCondition });
        })
        .catch(console.error);
    });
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

  pendingWork({ id, history }: Instance): PendingWork[] {
    return pendingWork(
      history,
      this.ticking(id).map(({ store }) => store),
    );
  }

  readonly surroundings = async (instance: Instance, site: Site): Promise<Surroundings> => {
    const around = await this.neighbours.around(site, instance.id);
    return { ...around, pending: [...around.pending, ...this.pendingWork(instance)] };
  };

  /** Does nothing if no client attends, or if the trigger ticks already. */
  start(instance: Instance, store: TriggerStore, runtime: Runtime): void {
    if (!this.runner.lifetime.attendance.isAttended || this.find(store)?.site) return;
    const parts = { runner: this.runner, queue: this.queue, surroundings: this.surroundings };
    const ticker = this.find(store) ?? new Ticker(instance, store, parts);
    this.tickers.set(keyOf(store), ticker);
    ticker.start(runtime);
  }

  private ticking(id: InstanceId): Ticker[] {
    return [...this.tickers.values()].filter(({ site, instance }) => site && instance.id === id);
  }
}

function keyOf({ database, trigger }: TriggerStore): string {
  return `${database.path} ${triggerId(trigger)}`;
}
