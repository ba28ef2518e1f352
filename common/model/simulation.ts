/** Schedules and automation conditions, played forward on a pretend clock. */
import * as z from "zod/mini";
import type { AssetKey } from "./asset-key.ts";
import { branded } from "./brand.ts";
import type { CheckKey } from "./graph.ts";
import type { PythonError } from "./python-error.ts";
import type { Cells, TriggerKind, TriggerState } from "./trigger.ts";

// A tick of a small project takes some tens of milliseconds.
export const maxSimulatedTicks = 5_000;
export const maxSimulatedHours = 366 * 24;
export const maxRunMinutes = 24 * 60;
export const usualScenario = { hours: 48, runMinutes: 1 };

/** A time, or a distance from the start of the simulation. */
export const When = z.union([
  z.object({ at: z.number() }),
  z.object({ afterMs: z.number().check(z.nonnegative()) }),
]);
export type When = z.infer<typeof When>;

/** A run of one asset that somebody starts by hand. */
export const Supposition = z.object({
  asset: branded<AssetKey>(),
  /** The latest at that time, if none is given. */
  partition: z.optional(z.string()),
  outcome: z.enum(["materialized", "fails"]),
  when: When,
});
export type Supposition = z.infer<typeof Supposition>;

export const Scenario = z.object({
  hours: z.number().check(z.positive(), z.maximum(maxSimulatedHours)),
  /** How long each pretend run takes. */
  runMinutes: z.number().check(z.positive(), z.maximum(maxRunMinutes)),
  suppositions: z.array(Supposition),
  /** Without this, a trigger that is off is played as though it were turned on now. */
  onlyOn: z.optional(z.boolean()),
  /** Names of schedules and sensors that are not played. */
  without: z.optional(z.array(z.string())),
});
export type Scenario = z.infer<typeof Scenario>;

export type Cause =
  | { kind: TriggerKind; name: string }
  /** `under-way` is all that was waiting or running as the simulation began. */
  | { kind: "supposition" | "under-way" };

export interface PretendRun {
  cause: Cause;
  /** When it is asked for. */
  at: number;
  endsAt: number;
  /** Absent if Dagster made the job up. */
  job?: string;
  isBackfill: boolean;
  /** Upstream first. */
  assets: Cells[];
  checks: CheckKey[];
  /** What is supposed to fail, and what is then not built since it lies downstream. */
  failed: Cells[];
}

export interface SimulatedTrigger {
  kind: TriggerKind;
  name: string;
  /** As it really is. */
  state: TriggerState;
  /** A sensor with a function of its own is `unforeseen`, since that looks at the world outside. */
  role: "played" | "left-out" | "unforeseen";
  /** Set if it has a custom condition, which was asked this often and not at each real tick. */
  sampledSeconds?: number;
  /** Its ticks that fail, with the first one's time and error. */
  failures?: { count: number; at: number; error: PythonError };
}

export interface Simulation {
  from: number;
  until: number;
  /** How many were evaluated. */
  ticks: number;
  triggers: SimulatedTrigger[];
  /** In the order in which they are asked for. */
  runs: PretendRun[];
  /** About each other code location that does not load. */
  notices: string[];
}
