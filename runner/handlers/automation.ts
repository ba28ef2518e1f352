/** Answers the calls about schedules and sensors. */
import { locationId } from "../../common/model/code-location.ts";
import type { Trigger, TriggerStatus } from "../../common/model/trigger.ts";
import type { TriggerCalls } from "../../common/protocol/automation.ts";
import type { Handlers } from "../../common/protocol/contract.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import type { Runtime } from "../../common/protocol/runner.ts";
import { describeTrigger, evaluate, memoryOf, scheduledTime } from "../automation/evaluate.ts";
import { Tickers } from "../automation/tickers.ts";
import { outcomeOf, refusal } from "../problem-error.ts";
import type { TriggerFacts } from "../python/contract/automation.ts";
import type { Worker } from "../python/worker.ts";
import type { Runner } from "../runner.ts";
import { TriggerStore } from "../store/trigger-store.ts";

export function automationHandlers(runner: Runner): Handlers<TriggerCalls> {
  const { project } = runner;
  const tickers = new Tickers(runner);

  function stored(trigger: Trigger): TriggerStore | undefined {
    const history = project.histories.current;
    return history && new TriggerStore(history.database, trigger);
  }

  function changed(store: TriggerStore): TriggerStatus {
    project.emit("onTriggersChanged", undefined);
    return tickers.status(store);
  }

  /** Refuses a trigger that the code does not define, or that cannot be evaluated here. */
  function withTrigger<Result>(
    { runtime, trigger }: { runtime: Runtime; trigger: Trigger },
    work: (store: TriggerStore, facts: TriggerFacts, host: Worker) => Result | Promise<Result>,
  ): Promise<Outcome<Result>> {
    return outcomeOf(() =>
      project.withPython(runtime, ({ history }) =>
        project.ask({ runtime, location: trigger.location }, async (host) => {
          const facts = await describeTrigger(host, trigger, Date.now());
          if (!facts.timetable && facts.intervalSeconds === undefined) {
            throw refusal(
              `${trigger.name} evaluates automation conditions, which needs Dagster's daemon.`,
            );
          }
          return work(new TriggerStore(history.database, trigger), facts, host);
        }),
      ),
    );
  }

  return {
    loadTriggers: ({ runtime, location }) =>
      outcomeOf(() =>
        project.withPython(runtime, ({ history }) =>
          project.ask({ runtime, location }, async (host, { schedules, sensors }) => {
            const statuses = [
              ...schedules.map(({ name }): Trigger => ({ location, kind: "schedule", name })),
              ...sensors.map(({ name }): Trigger => ({ location, kind: "sensor", name })),
            ].map(async (trigger) => {
              const store = new TriggerStore(history.database, trigger);
              const facts = await describeTrigger(host, trigger, Date.now());
              const { timetable, intervalSeconds } = facts;
              const { cursor } = memoryOf(store.record, facts);
              return { ...tickers.status(store), timetable, intervalSeconds, cursor };
            });
            return Promise.all(statuses);
          }),
        ),
      ),

    startTrigger: (request) =>
      withTrigger(request, (store, { timetable, intervalSeconds }) => {
        const now = Date.now();
        if (!store.record.on) {
          store.update({ on: true, startedAt: now, settledAt: now, timetable, intervalSeconds });
        }
        tickers.start(store, request.runtime);
        return changed(store);
      }),

    resumeTriggers: ({ runtime, location }) =>
      outcomeOf(() =>
        project.withPython(runtime, ({ history }) => {
          const leftOn = TriggerStore.all(history.database).filter(
            ({ trigger, record }) =>
              record.on && locationId(trigger.location) === locationId(location),
          );
          for (const store of leftOn) tickers.start(store, runtime);
          return Promise.resolve(leftOn.map(changed));
        }),
      ),

    testTick: ({ time, cursor, ...request }) =>
      withTrigger(request, async (store, facts, host) => {
        const memory = memoryOf(store.record, facts);
        const { tick } = await evaluate(host, store, {
          at: Date.now(),
          scheduled: scheduledTime(facts, time ?? facts.timetable?.next[0]),
          memory: { ...memory, cursor: cursor ?? memory.cursor },
          test: true,
        });
        return tick;
      }),

    setCursor: ({ cursor, ...request }) =>
      withTrigger(request, (store) => {
        store.update({ cursor, cursorAt: Date.now() });
        return changed(store);
      }),

    stopTrigger: (trigger) => {
      const store = stored(trigger);
      if (!store?.record.on) return;
      tickers.find(store)?.stop();
      store.commit({ on: false, missed: [], owed: [] });
      changed(store);
    },

    discardRequests: (trigger) => {
      const store = stored(trigger);
      const count = store?.waitingIdentities().size ?? 0;
      store?.dropWaiting();
      if (store) changed(store);
      return count;
    },
    settleMissed: ({ trigger, run }) => {
      const store = stored(trigger);
      if (!store?.record.on) return [];
      const { missed, owed } = store.record;
      const chosen = { all: missed, latest: missed.slice(-1), none: [] }[run];
      store.update({ missed: [], owed: [...owed, ...chosen] });
      if (chosen.length > 0) tickers.find(store)?.hurry();
      changed(store);
      return chosen;
    },

    triggers: () => {
      const history = project.histories.current;
      return history ? TriggerStore.all(history.database).map((each) => tickers.status(each)) : [];
    },

    ticks: ({ trigger, limit }) => stored(trigger)?.ticks(limit) ?? [],
  };
}
