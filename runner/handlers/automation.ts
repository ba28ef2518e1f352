/** Answers the calls about schedules and sensors. */
import { locationId } from "../../common/model/code-location.ts";
import type { InstanceId } from "../../common/model/instance.ts";
import type { Trigger, TriggerStatus } from "../../common/model/trigger.ts";
import type { TriggerCalls } from "../../common/protocol/automation.ts";
import type { Handlers } from "../../common/protocol/contract.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import { describeTrigger, evaluate, memoryOf, scheduledTime } from "../automation/evaluate.ts";
import { explain } from "../automation/explain.ts";
import { Tickers } from "../automation/tickers.ts";
import type { Backfills } from "../backfills/backfills.ts";
import { outcomeOf } from "../outcomes.ts";
import type { Instance } from "../project/instance.ts";
import type { TriggerFacts } from "../python/contract/automation.ts";
import type { LoadedDefinitions } from "../python/roles.ts";
import type { Runner } from "../runner.ts";
import { simulate } from "../simulation/simulate.ts";
import { TriggerStore } from "../store/trigger-store.ts";

interface LoadedTrigger {
  instance: Instance;
  store: TriggerStore;
  facts: TriggerFacts;
  definitions: LoadedDefinitions;
}

export function automationHandlers(
  runner: Runner,
  backfills: Backfills,
): Handlers<TriggerCalls, InstanceId> {
  const { project } = runner;
  const { instances } = project;
  const tickers = new Tickers(runner, backfills);

  function stored(instance: InstanceId, trigger: Trigger): TriggerStore {
    return new TriggerStore(instances.historyOf(instance).database, trigger);
  }

  function announce(instance: InstanceId, store: TriggerStore): TriggerStatus {
    instances.open(instance).emit("onTriggersChanged", undefined);
    return tickers.status(store);
  }

  /** Refuses a trigger that the code does not define, or that cannot be evaluated here. */
  function withTrigger<Result>(
    { runtime, trigger }: { runtime: Runtime; trigger: Trigger },
    work: (loaded: LoadedTrigger) => Result | Promise<Result>,
  ): Promise<Outcome<Result>> {
    const { location, name } = trigger;
    return outcomeOf(() =>
      project.withDefinitions({ runtime, location }, async (definitions, _, instance) => {
        const facts = await describeTrigger(definitions, trigger, Date.now());
        if (!facts.timetable && facts.intervalSeconds === undefined) {
          throw refusal("trigger-needs-daemon", { name });
        }
        return work({ instance, store: stored(instance.id, trigger), facts, definitions });
      }),
    );
  }

  return {
    loadTriggers: ({ runtime, location }) =>
      outcomeOf(() =>
        project.withDefinitions(
          { runtime, location },
          async (definitions, { schedules, sensors }, { id }) => {
            const statuses = [
              ...schedules.map(({ name }): Trigger => ({ location, kind: "schedule", name })),
              ...sensors.map(({ name }): Trigger => ({ location, kind: "sensor", name })),
            ].map(async (trigger) => {
              const store = stored(id, trigger);
              const facts = await describeTrigger(definitions, trigger, Date.now());
              const { timetable, intervalSeconds, forConditions } = facts;
              const cursor = forConditions ? undefined : memoryOf(store.record, facts).cursor;
              return {
                ...tickers.status(store),
                timetable,
                intervalSeconds,
                forConditions,
                cursor,
              };
            });
            return Promise.all(statuses);
          },
        ),
      ),

    startTrigger: (request) =>
      withTrigger(request, ({ instance, store, facts }) => {
        const { timetable, intervalSeconds, forConditions } = facts;
        const known = { timetable, intervalSeconds, forConditions };
        const now = Date.now();
        if (!store.record.on) {
          store.update({ on: true, startedAt: now, settledAt: now, ...known });
        }
        tickers.start(instance, store, request.runtime);
        return announce(instance.id, store);
      }),

    resumeTriggers: ({ runtime, location }) =>
      outcomeOf(async () => {
        const instance = await project.openInstance(runtime);
        const leftOn = TriggerStore.all(instance.history.database).filter(
          ({ trigger, record }) =>
            record.on && locationId(trigger.location) === locationId(location),
        );
        for (const store of leftOn) tickers.start(instance, store, runtime);
        return leftOn.map((store) => announce(instance.id, store));
      }),

    testTick: ({ time, cursor, ...request }) =>
      withTrigger(request, async ({ instance, store, facts, definitions }) => {
        refuseOpaque(store.trigger, facts, cursor);
        const memory = memoryOf(store.record, facts);
        const site = { runtime: request.runtime, location: request.trigger.location };
        const { tick } = await evaluate(definitions, store, {
          at: Date.now(),
          scheduled: scheduledTime(facts, time ?? facts.timetable?.next[0]),
          memory: { ...memory, cursor: cursor ?? memory.cursor },
          surroundings: facts.forConditions
            ? await tickers.surroundings(instance, site)
            : undefined,
          test: true,
        });
        return tick;
      }),

    setCursor: ({ cursor, ...request }) =>
      withTrigger(request, ({ instance, store, facts }) => {
        refuseOpaque(store.trigger, facts, cursor);
        store.update({ cursor, cursorAt: Date.now() });
        return announce(instance.id, store);
      }),

    explain: (request) => outcomeOf(() => explain(project, tickers, request)),

    outline: (site) => outcomeOf(() => tickers.neighbours.outline(site)),

    pendingWork: (_, instance) => tickers.pendingWork(instances.open(instance)),
    simulate: (request) => outcomeOf(() => simulate(project, tickers, request)),

    stopTrigger: (trigger, instance) => {
      const store = stored(instance, trigger);
      if (store.record.on) {
        tickers.find(store)?.stop();
        store.commit({ on: false, missed: [], owed: [] });
        announce(instance, store);
      }
      return tickers.instancesTicking(trigger);
    },

    discardRequests: (trigger, instance) => {
      const store = stored(instance, trigger);
      const count = store.waitingIdentities().size;
      if (count === 0) return 0;
      store.dropWaiting();
      announce(instance, store);
      return count;
    },

    settleMissed: ({ trigger, run }, instance) => {
      const store = stored(instance, trigger);
      const { on, missed, owed } = store.record;
      if (!on) return [];
      const chosen = { all: missed, latest: missed.slice(-1), none: [] }[run];
      store.update({ missed: [], owed: [...owed, ...chosen] });
      if (chosen.length > 0) tickers.find(store)?.hurry();
      announce(instance, store);
      return chosen;
    },

    triggers: (_, instance) =>
      TriggerStore.all(instances.historyOf(instance).database).map((each) => tickers.status(each)),

    ticks: ({ trigger, limit }, instance) => stored(instance, trigger).ticks(limit),
  };
}

function refuseOpaque({ name }: Trigger, facts: TriggerFacts, cursor: string | undefined): void {
  if (facts.forConditions && cursor !== undefined) throw refusal("cursor-not-text", { name });
}
