/** The work of `daglens schedule` and `daglens sensor`. */
import type { CodeLocation } from "../../common/model/code-location.ts";
import { counted } from "../../common/model/counted.ts";
import { nearest } from "../../common/model/nearest.ts";
import { describeMissed, describeTime } from "../../common/model/trigger-words.ts";
import { hasFailed, triggerId } from "../../common/model/trigger.ts";
import type { Trigger, TriggerKind, TriggerStatus } from "../../common/model/trigger.ts";
import type { MissedChoice } from "../../common/protocol/automation.ts";
import { describeProblem } from "../../common/protocol/problem.ts";
import type { RunnerCalls } from "../../common/protocol/runner.ts";
import { exitCodes, Refusal } from "../exit.ts";
import type { ChoiceFlags, ProjectFlags } from "../flags/project.ts";
import { oneLocation, resolveLocations } from "../locations.ts";
import { runtimeFor, valueOf, withRunner } from "../runner.ts";
import { printJson } from "../terminal/print.ts";
import { stateLine, testReport, tickTable, triggerTable } from "./report.ts";

export interface TriggerFlags extends ProjectFlags, ChoiceFlags {
  json?: boolean;
}

type Named = Pick<Trigger, "kind" | "name">;

export async function listTriggers(kind: TriggerKind, flags: TriggerFlags): Promise<void> {
  const locations = flags.location ? [await oneLocation(flags)] : await resolveLocations(flags);
  const statuses: TriggerStatus[] = [];
  for (const location of locations) {
    const loaded = await withRunner(location.root, ({ calls }) => load(calls, location, flags));
    statuses.push(...loaded.filter((status) => status.kind === kind));
  }
  print(flags, statuses, statuses.length > 0 ? triggerTable(statuses) : `There are no ${kind}s.`);
}

export function startTrigger(named: Named, flags: TriggerFlags): Promise<void> {
  return withTrigger(named, flags, async (calls, trigger) => {
    const runtime = runtimeFor(trigger.location, flags);
    const status = valueOf(await calls.startTrigger({ runtime, trigger }));
    print(flags, status, stateLine(status));
  });
}

export function stopTrigger(named: Named, flags: TriggerFlags): Promise<void> {
  return withTrigger(named, flags, async (calls, trigger) => {
    await statusOf(calls, trigger, flags);
    await calls.stopTrigger(trigger);
    const status = await statusOf(calls, trigger, flags);
    print(flags, status, stateLine(status));
  });
}

export function discardRequests(named: Named, flags: TriggerFlags): Promise<void> {
  return withTrigger(named, flags, async (calls, trigger) => {
    await statusOf(calls, trigger, flags);
    const count = await calls.discardRequests(trigger);
    print(flags, count, `${counted(count, "waiting run")} discarded.`);
  });
}

export function listTicks(named: Named, flags: TriggerFlags & { limit: number }): Promise<void> {
  return withTrigger(named, flags, async (calls, trigger) => {
    const status = await statusOf(calls, trigger, flags);
    const ticks = await calls.ticks({ trigger, limit: flags.limit });
    print(flags, ticks, ticks.length > 0 ? tickTable(status, ticks) : "No ticks yet.");
  });
}

export function testTick(
  named: Named,
  flags: TriggerFlags & { at?: number; cursor?: string },
): Promise<void> {
  return withTrigger(named, flags, async (calls, trigger) => {
    const runtime = runtimeFor(trigger.location, flags);
    const request = { runtime, trigger, time: flags.at, cursor: flags.cursor };
    const tick = valueOf(await calls.testTick(request));
    print(flags, tick, testReport(trigger, tick));
    if (hasFailed(tick)) process.exitCode = exitCodes.failure;
  });
}

export function settleMissed(
  named: Named,
  flags: TriggerFlags & { run?: MissedChoice },
): Promise<void> {
  return withTrigger(named, flags, async (calls, trigger) => {
    const { missed, timetable, state } = await statusOf(calls, trigger, flags);
    const { run } = flags;
    const times = run ? await calls.settleMissed({ trigger, run }) : missed;
    const lines = times.map((time) =>
      describeTime({ time, timezone: timetable?.timezone ?? "UTC" }),
    );
    const when = state === "on" ? "" : " once the schedule is resumed";
    const summary = run
      ? `${describeMissed(times)} will run${when}.`
      : `${describeMissed(times)}.${times.length > 0 ? " Choose with --run latest, all or none." : ""}`;
    print(flags, times, [...lines, summary].join("\n"));
  });
}

export function showOrSetCursor(
  named: Named,
  flags: TriggerFlags & { set?: string; delete?: boolean },
): Promise<void> {
  return withTrigger(named, flags, async (calls, trigger) => {
    const request = { runtime: runtimeFor(trigger.location, flags), trigger, cursor: flags.set };
    const { cursor } =
      flags.delete || flags.set !== undefined
        ? valueOf(await calls.setCursor(request))
        : await statusOf(calls, trigger, flags);
    print(flags, cursor ?? null, cursor ?? `${trigger.name} has no cursor.`);
  });
}

async function withTrigger(
  named: Named,
  flags: TriggerFlags,
  work: (calls: RunnerCalls, trigger: Trigger) => Promise<void>,
): Promise<void> {
  const location = await oneLocation(flags, named);
  await withRunner(location.root, ({ calls }) => work(calls, { ...named, location }));
}

/** The store is asked first, so that a trigger can be stopped while its code is broken or gone. */
async function statusOf(
  calls: RunnerCalls,
  trigger: Trigger,
  flags: TriggerFlags,
): Promise<TriggerStatus> {
  const isIt = (status: TriggerStatus): boolean => triggerId(status) === triggerId(trigger);
  const stored = (await calls.triggers()).find(isIt);
  if (stored) return stored;
  const { kind, name, location } = trigger;
  const defined = (await load(calls, location, flags)).filter((each) => each.kind === kind);
  const found = defined.find(isIt);
  if (found) return found;
  const names = defined.map((each) => each.name);
  const message = `There is no ${kind} "${name}".`;
  throw new Refusal(describeProblem({ kind: "refused", message, nearest: nearest(name, names) }));
}

async function load(
  calls: RunnerCalls,
  location: CodeLocation,
  flags: TriggerFlags,
): Promise<TriggerStatus[]> {
  return valueOf(await calls.loadTriggers({ runtime: runtimeFor(location, flags), location }));
}

function print({ json }: TriggerFlags, data: unknown, text: string): void {
  if (json) printJson(data);
  else console.log(text);
}
