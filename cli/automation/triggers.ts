/** The work of `daglens schedule` and `daglens sensor`. */
import { findTrigger } from "../../app/automation/triggers.ts";
import type { Session } from "../../app/connection/session.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { counted } from "../../common/model/counted.ts";
import { describeMissed, describeTime } from "../../common/model/trigger-words.ts";
import {
  hasFailed,
  type Trigger,
  type TriggerKind,
  type TriggerStatus,
} from "../../common/model/trigger.ts";
import type { MissedChoice } from "../../common/protocol/automation.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { RunnerCalls } from "../../common/protocol/runner.ts";
import { exitCodes } from "../exit.ts";
import type { ChoiceFlags, ProjectFlags } from "../flags/project.ts";
import { oneLocation, resolveLocations } from "../locations.ts";
import { findRuntime, runtimeFor, withRunner } from "../runner.ts";
import { printReport } from "../terminal/print.ts";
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
  printReport(
    flags,
    statuses,
    statuses.length > 0 ? triggerTable(statuses) : `There are no ${kind}s.`,
  );
}

export function startTrigger(named: Named, flags: TriggerFlags): Promise<void> {
  return withTrigger(named, flags, async (session, trigger) => {
    const runtime = await runtimeFor(trigger.location, flags);
    const status = valueOf(await session.calls.startTrigger({ runtime, trigger }));
    printReport(flags, status, stateLine(status));
  });
}

export function stopTrigger(named: Named, flags: TriggerFlags): Promise<void> {
  return withTrigger(named, flags, async (session, trigger) => {
    await statusOf(session, trigger, flags);
    const elsewhere = await session.calls.stopTrigger(trigger);
    const status = await statusOf(session, trigger, flags);
    printReport(flags, status, stateLine(status));
    for (const instance of elsewhere)
      console.error(`It goes on ticking in another Dagster instance: ${instance}`);
  });
}

export function discardRequests(named: Named, flags: TriggerFlags): Promise<void> {
  return withTrigger(named, flags, async (session, trigger) => {
    await statusOf(session, trigger, flags);
    const count = await session.calls.discardRequests(trigger);
    printReport(flags, count, `${counted(count, "waiting run")} discarded.`);
  });
}

export function listTicks(named: Named, flags: TriggerFlags & { limit: number }): Promise<void> {
  return withTrigger(named, flags, async (session, trigger) => {
    const status = await statusOf(session, trigger, flags);
    const ticks = await session.calls.ticks({ trigger, limit: flags.limit });
    printReport(flags, ticks, ticks.length > 0 ? tickTable(status, ticks) : "No ticks yet.");
  });
}

export function testTick(
  named: Named,
  flags: TriggerFlags & { at?: number; cursor?: string },
): Promise<void> {
  return withTrigger(named, flags, async (session, trigger) => {
    const runtime = await runtimeFor(trigger.location, flags);
    const request = { runtime, trigger, time: flags.at, cursor: flags.cursor };
    const tick = valueOf(await session.calls.testTick(request));
    printReport(flags, tick, testReport(trigger, tick));
    if (hasFailed(tick)) process.exitCode = exitCodes.failure;
  });
}

export function settleMissed(
  named: Named,
  flags: TriggerFlags & { run?: MissedChoice },
): Promise<void> {
  return withTrigger(named, flags, async (session, trigger) => {
    const { missed, timetable, state } = await statusOf(session, trigger, flags);
    const { run } = flags;
    const times = run ? await session.calls.settleMissed({ trigger, run }) : missed;
    const lines = times.map((time) =>
      describeTime({ time, timezone: timetable?.timezone ?? "UTC" }),
    );
    const when = state === "on" ? "" : " once the schedule is resumed";
    const summary = run
      ? `${describeMissed(times)} will run${when}.`
      : `${describeMissed(times)}.${times.length > 0 ? " Choose with --run latest, all or none." : ""}`;
    printReport(flags, times, [...lines, summary].join("\n"));
  });
}

export function showOrSetCursor(
  named: Named,
  flags: TriggerFlags & { set?: string; delete?: boolean },
): Promise<void> {
  return withTrigger(named, flags, async (session, trigger) => {
    const request = {
      runtime: await runtimeFor(trigger.location, flags),
      trigger,
      cursor: flags.set,
    };
    const { cursor, forConditions } =
      flags.delete || flags.set !== undefined
        ? valueOf(await session.calls.setCursor(request))
        : await statusOf(session, trigger, flags);
    const isOpaque = forConditions && !flags.delete;
    const none = isOpaque ? "evaluates conditions, and its cursor is not text" : "has no cursor";
    printReport(flags, cursor ?? null, cursor ?? `${trigger.name} ${none}.`);
  });
}

async function withTrigger(
  named: Named,
  flags: TriggerFlags,
  work: (session: Session, trigger: Trigger) => Promise<void>,
): Promise<void> {
  const location = await oneLocation(flags, named);
  await withRunner(location.root, (session) => work(session, { ...named, location }));
}

async function statusOf(
  session: Session,
  trigger: Trigger,
  flags: TriggerFlags,
): Promise<TriggerStatus> {
  return findTrigger(session, trigger, await findRuntime(trigger.location, flags));
}

async function load(
  calls: RunnerCalls,
  location: CodeLocation,
  flags: TriggerFlags,
): Promise<TriggerStatus[]> {
  return valueOf(
    await calls.loadTriggers({ runtime: await runtimeFor(location, flags), location }),
  );
}
