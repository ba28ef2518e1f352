/** Words for triggers and their ticks, shared by the terminal, the lenses and the views. */
import { counted } from "./counted.ts";
import { errorHeadline } from "./python-error.ts";
import { maxMissedTicks, type RunRequest, type ScheduledTime } from "./trigger.ts";
import type { Tick, TriggerStatus } from "./trigger.ts";

const requestStates = ["launched", "waiting", "refused", "dropped"] as const;

/** "2025-03-30 02:00 Europe/Berlin": a schedule's times are shown in its own zone. */
export function describeTime({ time, timezone }: ScheduledTime): string {
  const style = { dateStyle: "short", timeStyle: "short", timeZone: timezone } as const;
  return `${new Date(time).toLocaleString("sv", style)} ${timezone}`;
}

export function describeInterval(seconds: number): string {
  const every = (count: number, unit: string): string =>
    `Every ${count > 1 ? counted(count, unit) : unit}`;
  if (seconds > 0 && seconds % 3600 === 0) return every(seconds / 3600, "hour");
  if (seconds > 0 && seconds % 60 === 0) return every(seconds / 60, "minute");
  return every(seconds, "second");
}

export function describeMissed({ length }: number[]): string {
  return `${length >= maxMissedTicks ? "at least " : ""}${counted(length, "missed tick")}`;
}

/** What a trigger has yet to catch up on. */
export function describeBacklog({ missed, waitingRuns }: TriggerStatus): string[] {
  return [
    ...(missed.length > 0 ? [describeMissed(missed)] : []),
    ...(waitingRuns > 0 ? [`${counted(waitingRuns, "run")} waiting`] : []),
  ];
}

/** One line. A test tick says what it would do. */
export function describeTick(tick: Tick, { test = false } = {}): string {
  const { error, requests, duplicates, effects, skipReason } = tick;
  if (error) return `failed: ${errorHeadline(error)}`;
  const runs = requestStates.flatMap((state) => {
    const inState = requests.filter((request) => request.state === state);
    const backfills = inState.filter(({ cells }) => cells).length;
    const what = Object.entries({ run: inState.length - backfills, backfill: backfills })
      .flatMap(([kind, count]) => (count > 0 ? counted(count, kind) : []))
      .join(" and ");
    if (what === "") return [];
    return test ? `would launch ${what}` : `${what} ${state}`;
  });
  const known = duplicates > 0 ? [`${counted(duplicates, "request")} had run already`] : [];
  if (runs.length > 0) return [...runs, ...known].join(", ");
  if (effects.length > 0) return ["no run", ...known].join(", ");
  return [test ? "would skip" : "skipped", known[0] ?? skipReason].filter(Boolean).join(": ");
}

/** The job or the part of it, the partition, and the run key if that says more. */
export function describeRequest({ selection, partition, runKey }: RunRequest): string {
  // Dagster names the jobs that it makes up with two underscores.
  const job = selection.name?.startsWith("__") ? undefined : selection.name;
  const { assets = [], checks = [], ops = [] } = selection;
  const parts = [...assets, ...checks.map(({ asset, name }) => `${asset}:${name}`), ...ops].join(
    ", ",
  );
  const what = job && parts ? `${job} (${parts})` : (job ?? parts);
  const key = runKey && runKey !== partition && `[${runKey}]`;
  return [what, partition, key].filter(Boolean).join(" ");
}
