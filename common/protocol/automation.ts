/** Schedules and sensors in each contract: the runner's, the editor's commands and the page's. */
import type { AssetKey } from "../model/asset-key.ts";
import type { CodeLocation } from "../model/code-location.ts";
import type { Explanation } from "../model/explanation.ts";
import type { InstanceId } from "../model/instance.ts";
import type { Tick, Trigger, TriggerStatus } from "../model/trigger.ts";
import type { Outcome } from "./problem.ts";
import type { Runtime, Site } from "./runtime.ts";
import type { SimulationCalls } from "./simulation.ts";

export type AutomationCalls = AttendanceCalls & TriggerCalls;

export interface AttendanceCalls {
  /** Said by a window and by `daglens serve`. Triggers tick only while such a client is connected. */
  attend(): Promise<void>;
}

export type MissedChoice = "latest" | "all" | "none";

/** A schedule is tested at its next time, and a sensor with its own cursor, unless these are given. */
export interface TestSetting {
  time?: number;
  cursor?: string;
}

/** Work on an asset, or with `name` on one of its checks, that has not ended. */
export interface PendingWork {
  asset: AssetKey;
  name?: string;
  partitions: string[];
  inBackfill: boolean;
}

/** What other code locations need of this one for their conditions. Only a worker reads `assets`. */
export interface Outline {
  assets: string;
  /** It holds until one of these changes. */
  files: string[];
}

interface Addressed {
  runtime: Runtime;
  trigger: Trigger;
}

export interface TriggerCalls extends SimulationCalls {
  // These import the user's code, so only an action of the user's may lead to them.
  /** Every schedule and sensor of a location, with Dagster's own next times. */
  loadTriggers(site: Site): Promise<Outcome<TriggerStatus[]>>;
  /** The trigger is left paused if no client attends. */
  startTrigger(request: Addressed): Promise<Outcome<TriggerStatus>>;
  /** Answers with those of the location's triggers that were left on. */
  resumeTriggers(site: Site): Promise<Outcome<TriggerStatus[]>>;
  /** Evaluates the function, and neither launches nor stores anything. */
  testTick(request: Addressed & TestSetting): Promise<Outcome<Tick>>;
  setCursor(request: Addressed & { cursor?: string }): Promise<Outcome<TriggerStatus>>;
  /** Evaluates the asset's automation condition, whether or not its sensor is on. */
  explain(request: Site & { asset: AssetKey; partition?: string }): Promise<Outcome<Explanation>>;
  /** Asked by the runner of another project in the workspace, as is `pendingWork`. */
  outline(site: Site): Promise<Outcome<Outline>>;

  // These need no Python.
  pendingWork(): Promise<PendingWork[]>;
  /** Its waiting requests are kept. Returns the other instances in which it goes on ticking. */
  stopTrigger(trigger: Trigger): Promise<InstanceId[]>;
  /** Answers with how many waiting requests there were. */
  discardRequests(trigger: Trigger): Promise<number>;
  /** Answers with the chosen times, which run oldest first. The rest are forgotten. */
  settleMissed(request: { trigger: Trigger; run: MissedChoice }): Promise<number[]>;
  /** Covers the triggers that were ever turned on. All others are off. */
  triggers(): Promise<TriggerStatus[]>;
  /** Newest first. */
  ticks(request: { trigger: Trigger; limit: number }): Promise<Tick[]>;
}

export interface AutomationEvents {
  onTriggersChanged(nothing: undefined): void;
}

export interface TriggerCommands {
  /** Opens the page, at this trigger if one is given. */
  "daglens.showAutomation": Trigger | undefined;
  "daglens.simulate": undefined;
  "daglens.testTick": Trigger;
  /** Also resumes one that is paused. */
  "daglens.startTrigger": Trigger;
  "daglens.stopTrigger": Trigger;
  "daglens.discardRequests": Trigger;
  "daglens.resumeTriggers": undefined;
  "daglens.settleMissed": { trigger: Trigger; run: MissedChoice };
}

export interface ConditionOf {
  location: CodeLocation;
  asset: AssetKey;
}

export interface TriggerPageCalls extends Pick<TriggerCalls, "triggers" | "ticks"> {
  testTick(trigger: Trigger): Promise<Outcome<Tick>>;
  setCursor(request: { trigger: Trigger; cursor?: string }): Promise<Outcome<TriggerStatus>>;
  /** Imports the code as it is on disk. */
  explain(request: ConditionOf & { partition?: string }): Promise<Outcome<Explanation>>;
  /** The latest one, if there is one that still fits the source. */
  explanation(subject: ConditionOf): Promise<Explanation | undefined>;
}

export interface TriggerPageEvents {
  onTriggers(statuses: TriggerStatus[]): void;
}
