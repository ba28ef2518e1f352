/** Schedules and sensors. Both launch runs by themselves, and a trigger is either one. */
import * as z from "zod/mini";
import type { AssetKey } from "./asset-key.ts";
import type { BackfillId } from "./backfill.ts";
import { CodeLocation, locationId } from "./code-location.ts";
import type { JsonObject } from "./json.ts";
import type { PythonError } from "./python-error.ts";
import type { RunId, Selection } from "./run.ts";

export const Trigger = z.object({
  location: CodeLocation,
  kind: z.enum(["schedule", "sensor"]),
  name: z.string(),
});
export type Trigger = z.infer<typeof Trigger>;
export type TriggerKind = Trigger["kind"];

/** `paused` is a trigger that was left on, and that waits to be resumed. */
export type TriggerState = "off" | "on" | "paused";

/** A schedule's times, as Dagster computed them. */
export interface Timetable {
  cron: string[];
  timezone: string;
  next: number[];
}

export interface TriggerStatus extends Trigger {
  state: TriggerState;
  /** These two are known once the trigger has been loaded. */
  timetable?: Timetable;
  intervalSeconds?: number;
  /** A sensor of automation conditions shows no cursor, since its own is not for people. */
  forConditions?: boolean;
  cursor?: string;
  /** The scheduled times that passed with no tick, oldest first. */
  missed: number[];
  waitingRuns: number;
  lastTick?: { at: number; failed: boolean; outcome: string };
}

// More than a year of a daily schedule. Nobody wants every minute of a holiday made up for.
export const maxMissedTicks = 500;

/** An asset without partitions has none. */
export interface Cells {
  asset: AssetKey;
  partitions: string[];
}

export interface RunRequest {
  selection: Selection & { kind: "job" };
  partition?: string;
  /** Set if it asks for a backfill of these, and not for one run. */
  cells?: Cells[];
  config: JsonObject;
  tags: Record<string, string>;
  runKey?: string;
  /** A request is `dropped` if the user discards it while it waits. */
  state: "waiting" | "launched" | "refused" | "dropped";
  run?: RunId;
  backfill?: BackfillId;
  /** Why it was refused. */
  cause?: string;
}

export interface ScheduledTime {
  time: number;
  timezone: string;
}

export interface Tick {
  at: number;
  scheduled?: ScheduledTime;
  requests: RunRequest[];
  /** How many more runs were requested, and exist already. */
  duplicates: number;
  /** What else the tick does, in words: "add 2 partitions to customers". */
  effects: string[];
  skipReason?: string;
  error?: PythonError;
  cursor?: string;
  /** What the function printed and logged. */
  output: string;
  /** Idle ticks in a row that came out the same are kept as one, the latest. */
  count: number;
}

export function triggerId({ location, kind, name }: Trigger): string {
  return `${kind} ${name} ${locationId(location)}`;
}

export function sensorStatus(
  statuses: TriggerStatus[],
  location: CodeLocation,
  name: string,
): TriggerStatus | undefined {
  const id = triggerId({ location, kind: "sensor", name });
  return statuses.find((status) => triggerId(status) === id);
}

export function hasFailed({ error, requests }: Tick): boolean {
  return error !== undefined || requests.some(({ state }) => state === "refused");
}
