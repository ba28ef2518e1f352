/** The schedules and condition sensors of a simulation. Each knows when it next has to tick. */
import type { PythonError } from "../../common/model/python-error.ts";
import type { SimulatedTrigger } from "../../common/model/simulation.ts";
import type { RunRequest } from "../../common/model/trigger.ts";
import type { PendingWork } from "../../common/protocol/automation.ts";
import { evaluate, scheduledTime } from "../automation/evaluate.ts";
import type { SensorMemory, TriggerFacts } from "../python/contract/automation.ts";
import type { LoadedDefinitions } from "../python/roles.ts";
import type { TriggerStore } from "../store/trigger-store.ts";
import { SensorPace } from "./sensor-pace.ts";
import { countOver, maxTimes, type Span } from "./tick-budget.ts";

export interface Player {
  readonly shown: SimulatedTrigger;
  readonly leastTicks: number;
  /** A sensor has one. */
  readonly pace?: SensorPace;
  next(): number;
  /** `changed` is set if the function has changed the instance itself. */
  tick(at: number, pending: PendingWork[]): Promise<{ requests: RunRequest[]; changed?: boolean }>;
}

/** A trigger as it really is, before the pretending begins. */
export interface Present {
  shown: SimulatedTrigger;
  store: TriggerStore;
  facts: TriggerFacts;
  memory: SensorMemory;
}

export async function schedulePlayer(
  definitions: LoadedDefinitions,
  { shown, store, facts }: Present,
  span: Span,
): Promise<Player> {
  const { kind, name } = shown;
  const range = { since: span.from, until: span.until, limit: maxTimes };
  const { past: times } = await definitions.call("describeTrigger", { kind, name, ...range });
  return {
    shown,
    leastTicks: countOver(span, times),
    next: () => times[0] ?? Infinity,
    async tick(at) {
      times.shift();
      await definitions.call("setPretendClock", { time: at });
      const scheduled = scheduledTime(facts, at);
      const { tick } = await evaluate(definitions, store, { at, scheduled });
      if (tick.error) noteFailure(shown, at, tick.error);
      return { requests: tick.requests, changed: tick.effects.length > 0 };
    },
  };
}

export async function sensorPlayer(
  definitions: LoadedDefinitions,
  { shown, facts, memory }: Present,
  span: Span,
): Promise<Player> {
  const { name } = shown;
  let { cursor } = memory;
  const range = { time: span.from, until: span.until, limit: maxTimes };
  const found = await definitions.call("surveyConditions", { name, cursor, ...range });
  // What raises now may not raise later, and nothing tells when that is.
  const survey =
    "error" in found ? { times: [], assets: [], perishable: [], isCustom: true } : found;
  const intervalMs = Math.max(1, facts.intervalSeconds ?? 0) * 1000;
  const tickedAt = shown.state === "on" ? memory.tickedAt : undefined;
  const pace = new SensorPace(span, survey, intervalMs, tickedAt);
  if (pace.sampleMs) shown.sampledSeconds = pace.sampleMs / 1000;
  return {
    shown,
    pace,
    leastTicks: pace.leastTicks,
    next: () => pace.next,
    async tick(at, pending) {
      const question = { name, time: at, cursor, pending, perishable: survey.perishable };
      const answer = await definitions.call("tickPretendConditions", question);
      if ("error" in answer) {
        noteFailure(shown, at, answer.error);
        pace.ticked(at, [], answer.error.type);
        return { requests: [] };
      }
      const requests = answer.requests.map((each): RunRequest => ({ ...each, state: "waiting" }));
      if (!pace.ticked(at, requests, answer.digest, answer.deadline)) return { requests: [] };
      cursor = answer.cursor;
      return { requests };
    },
  };
}

function noteFailure(shown: SimulatedTrigger, at: number, error: PythonError): void {
  shown.failures ??= { count: 0, at, error };
  shown.failures.count += 1;
}
