/** One look at a trigger that is on, in a worker that holds the code as it is saved. */
import { statSync } from "node:fs";
import { maxMissedTicks } from "../../common/model/trigger.ts";
import type { TriggerFacts } from "../python/contract/automation.ts";
import type { LoadedDefinitions } from "../python/roles.ts";
import type { TriggerRecord, TriggerStore } from "../store/trigger-store.ts";
import type { EarlyTicks } from "./early-ticks.ts";
import {
  describeTrigger,
  emptyTick,
  evaluate,
  memoryOf,
  scheduledTime,
  type Surroundings,
} from "./evaluate.ts";
import { judgeTimes } from "./lateness.ts";

export interface Turn {
  /** Stores what happened. It is called once the worker has ended, and its output is complete. */
  commit(): void;
  /** A sensor's cursor, for Dagster's daemon to be given after that. */
  handover?: string;
  /** The next turn comes at this time, or as soon as one of these files changes. */
  due: number;
  files: string[];
}

/** What a sensor needs if it evaluates automation conditions. */
export interface ConditionSetting {
  early: EarlyTicks;
  surroundings(): Promise<Surroundings>;
}

const daemonPollMs = 5_000;

export async function scheduleTurn(
  definitions: LoadedDefinitions,
  store: TriggerStore,
): Promise<Turn> {
  const { record } = store;
  const at = Date.now();
  const facts = await describeTrigger(definitions, store.trigger, at, record.settledAt);
  const past = await timesSince(definitions, record, facts, at);
  const { due, missed, settledAt } = judgeTimes(record, { ...facts, ...past }, at);
  const { timetable, files } = facts;

  const isOwed = due === undefined || due.by === "daemon-soon";
  const time = isOwed ? record.owed[0] : due.time;
  const scheduled = scheduledTime(facts, time);
  const tick =
    due?.by === "daemon"
      ? emptyTick(at, { scheduled, skipReason: "The Dagster daemon fired this tick." })
      : scheduled && (await evaluate(definitions, store, { at, scheduled }));

  const hasMoreOwed = record.owed.some((owed) => owed !== time);
  const next = due?.by === "daemon-soon" ? at + daemonPollMs : (timetable?.next[0] ?? Infinity);
  return {
    due: hasMoreOwed ? at : next,
    files,
    commit() {
      // The user may have changed these lists since the turn began.
      const latest = store.record;
      const change = {
        timetable,
        settledAt: Math.max(settledAt, latest.settledAt),
        missed: latest.on ? [...latest.missed, ...missed].slice(-maxMissedTicks) : [],
        owed: latest.owed.filter((owed) => owed !== time),
      };
      store.commit(change, tick, { catchUp: isOwed });
    },
  };
}

/** An edited timetable holds from when the code was last saved, and the earlier one until then. */
async function timesSince(
  definitions: LoadedDefinitions,
  { trigger, timetable: earlier, settledAt }: TriggerRecord,
  { timetable, past, files }: TriggerFacts,
  now: number,
): Promise<{ past: number[]; overtaken: number[] }> {
  const isSame =
    String(earlier?.cron) === String(timetable?.cron) && earlier?.timezone === timetable?.timezone;
  if (isSame || !earlier) return { past, overtaken: [] };
  const saved = Math.max(
    ...files.map((file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0),
  );
  // A timetable that comes from a variable or a data file has changed at some unknown time.
  const editedAt = saved > settledAt && saved < now ? saved : now;
  const before = await describeTrigger(definitions, trigger, editedAt, settledAt, earlier);
  return { past: past.filter((time) => time > editedAt), overtaken: before.past };
}

export async function sensorTurn(
  definitions: LoadedDefinitions,
  store: TriggerStore,
  conditions: ConditionSetting,
): Promise<Turn> {
  const { record } = store;
  const at = Date.now();
  const facts = await describeTrigger(definitions, store.trigger, at);
  const { intervalSeconds = 0, forConditions } = facts;
  const known = { intervalSeconds, forConditions };
  const intervalMs = Math.max(1, intervalSeconds) * 1000;
  const pace = { due: at + intervalMs, files: [] };
  if (facts.daemon.active) {
    const left = emptyTick(at, { skipReason: "The Dagster daemon is running this sensor." });
    return { ...pace, commit: () => store.commit(known, left) };
  }

  const memory = memoryOf(record, facts);
  const surroundings = forConditions ? await conditions.surroundings() : undefined;
  const { cursor, ...added } = await evaluate(definitions, store, { at, memory, surroundings });
  const { requests } = added.tick;
  if (forConditions) {
    const stands = conditions.early.admit(at, intervalMs, requests);
    pace.due = conditions.early.due;
    if (!stands) return { ...pace, commit: () => undefined };
  }
  const lastRunKey = requests.findLast(({ runKey }) => runKey)?.runKey ?? memory.lastRunKey;
  return {
    ...pace,
    handover: added.handover,
    commit() {
      const wasSetMeanwhile = store.record.cursorAt !== record.cursorAt;
      const moved = wasSetMeanwhile ? {} : { cursor, cursorAt: at };
      store.commit({ ...known, lastRunKey, tickedAt: at, ...moved }, added);
    },
  };
}
