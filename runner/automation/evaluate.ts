/** Asks the user's code about one trigger. Nothing is stored or launched here. */
import { randomUUID } from "node:crypto";
import { stripVTControlCharacters } from "node:util";
import {
  maxMissedTicks,
  type RunRequest,
  type ScheduledTime,
  type Tick,
  type Timetable,
  type Trigger,
} from "../../common/model/trigger.ts";
import type { PendingWork } from "../../common/protocol/automation.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import { errorOf } from "../outcomes.ts";
import type { SensorMemory, TriggerFacts } from "../python/contract/automation.ts";
import type { LoadedDefinitions } from "../python/roles.ts";
import type { Identity, NewTick, TriggerRecord, TriggerStore } from "../store/trigger-store.ts";
import { within } from "../within.ts";

// Dagster's daemon gives a function one minute, unless it is told otherwise.
const maxTickMinutes = 5;
const maxOutputBytes = 16 * 1024;

/** What conditions are told besides what is in the instance. */
export interface Surroundings {
  pending: PendingWork[];
  neighbours: string[];
  /** For the user, about each other code location that does not load. */
  notices: string[];
}

export interface Occasion {
  at: number;
  scheduled?: ScheduledTime;
  memory?: SensorMemory;
  /** Given for a sensor of automation conditions, and for no other. */
  surroundings?: Surroundings;
  test?: boolean;
}

export function describeTrigger(
  definitions: LoadedDefinitions,
  { kind, name }: Pick<Trigger, "kind" | "name">,
  until: number,
  since = until,
  timetable?: Timetable,
): Promise<TriggerFacts> {
  return definitions.call("describeTrigger", {
    kind,
    name,
    since,
    until,
    timetable,
    limit: maxMissedTicks,
  });
}

/** A sensor carries on from where it got to last, here or under a Dagster daemon. */
export function memoryOf(record: TriggerRecord, { daemon }: TriggerFacts): SensorMemory {
  const { cursor, lastRunKey, tickedAt, startedAt } = record;
  const daemonAt = Math.max(...daemon.ticks);
  return daemonAt > record.cursorAt
    ? { cursor: daemon.cursor, tickedAt: daemonAt, startedAt }
    : { cursor, lastRunKey, tickedAt, startedAt };
}

export function scheduledTime(
  { timetable }: TriggerFacts,
  time?: number,
): ScheduledTime | undefined {
  return timetable && time !== undefined ? { time, timezone: timetable.timezone } : undefined;
}

export function emptyTick(at: number, outcome: Partial<Tick>): NewTick {
  const tick = { at, requests: [], duplicates: 0, effects: [], output: "", count: 1, ...outcome };
  return { tick, identities: [] };
}

/** A function that raises gives a failed tick. The tick's output grows until the host has ended. */
export async function evaluate(
  definitions: LoadedDefinitions,
  store: TriggerStore,
  { at, scheduled, memory = {}, surroundings, test = false }: Occasion,
): Promise<NewTick & { cursor?: string; handover?: string }> {
  const { kind, name, location } = store.trigger;
  const { tick, identities } = emptyTick(at, { scheduled });
  // The cursor of conditions grows with the project, and tells a person nothing.
  const leaving = (cursor?: string): NewTick & { cursor?: string } => {
    if (!surroundings) tick.cursor = cursor;
    return { tick, identities, cursor };
  };
  const { notices = [], pending = [], neighbours = [] } = surroundings ?? {};
  const opening = (tick.output = notices.map((notice) => `${notice}\n`).join(""));
  captureOutput(definitions, (output) => (tick.output = opening + output));
  try {
    const named = { name, location: location.name };
    const evaluation = surroundings
      ? definitions.call("tickConditions", {
          ...named,
          time: at,
          cursor: memory.cursor,
          pending,
          neighbours,
        })
      : definitions.call("tick", { ...named, kind, time: scheduled?.time, memory, test });
    if (!(await within(maxTickMinutes * 60_000, evaluation))) {
      throw refusal("tick-too-slow", { kind, minutes: maxTickMinutes });
    }
    const { requests, handover, cursor, ...outcome } = await evaluation;
    const wanted = requests.map((request) => {
      const identity = identityOf(store.trigger, scheduled, request.runKey);
      const tags = { ...request.tags, ...identity };
      return { identity, request: { ...request, tags, state: "waiting" } satisfies RunRequest };
    });
    const runs = await definitions.call("findRuns", {
      tags: wanted.map(({ identity }) => identity),
    });

    const taken = store.waitingIdentities();
    for (const [index, { identity, request }] of wanted.entries()) {
      if (runs[index] || taken.has(JSON.stringify(identity))) continue;
      taken.add(JSON.stringify(identity));
      tick.requests.push(request);
      identities.push(identity);
    }
    Object.assign(tick, outcome, { duplicates: wanted.length - identities.length });
    return { ...leaving(cursor ?? (outcome.error && memory.cursor)), handover };
  } catch (thrown) {
    tick.error = errorOf(thrown);
    return leaving(memory.cursor);
  }
}

/** These are the tags that Dagster's daemon looks for before it launches, so it sees our runs too. */
function identityOf({ kind, name }: Trigger, scheduled?: ScheduledTime, runKey?: string): Identity {
  const identity: Identity = { [`dagster/${kind}_name`]: name };
  if (scheduled) {
    const time = new Date(scheduled.time).toISOString();
    identity[".dagster/scheduled_execution_time"] = time.replace(/(\.000)?Z$/, "+00:00");
  }
  if (runKey) identity["dagster/run_key"] = runKey;
  else if (!scheduled) identity["daglens/request"] = randomUUID();
  return identity;
}

function captureOutput(definitions: LoadedDefinitions, keep: (output: string) => void): void {
  let output = Buffer.alloc(0);
  definitions.listen({
    event: () => undefined,
    output: (chunk) => {
      output = Buffer.concat([output, chunk]).subarray(-maxOutputBytes);
      keep(stripVTControlCharacters(output.toString()));
    },
  });
}
