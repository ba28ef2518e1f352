/**
 * The contract between the runner and its clients: editor windows and the command line. Each call
 * and each event names a Dagster instance. A call with a runtime works in that runtime's instance.
 */
import type { AssetKey } from "../model/asset-key.ts";
import type { AssetHistory, AssetStatus } from "../model/asset-status.ts";
import type { PackedCodeKeys } from "../model/code-key.ts";
import type { CodeLocation } from "../model/code-location.ts";
import type { ComponentState, Refresh } from "../model/component-state.ts";
import type { ConfigType } from "../model/config/schema.ts";
import type { Graph, Snapshot } from "../model/graph.ts";
import type { InstanceId } from "../model/instance.ts";
import type { JsonObject } from "../model/json.ts";
import type { RerunPlan } from "../model/rerun.ts";
import type { StepKey, StoredEvent } from "../model/run-event.ts";
import type {
  PartitionChoice,
  RunDetails,
  RunId,
  RunSpec,
  RunSummary,
  Selection,
} from "../model/run.ts";
import type { Step } from "../model/step.ts";
import type { AutomationCalls, AutomationEvents } from "./automation.ts";
import type { ComparisonCalls } from "./comparisons.ts";
import type { EventOf } from "./contract.ts";
import type { CorrectionCalls } from "./corrections.ts";
import type { PartitionCalls, PartitionEvents } from "./partitions.ts";
import type { Outcome } from "./problem.ts";
import type { RemoteCalls } from "./remote.ts";
import type { Debugging, Runtime, Site } from "./runtime.ts";
import type { TableCalls } from "./tables.ts";

export type ReexecuteFrom =
  | { kind: "start" }
  /** Every step that has no recorded success. */
  | { kind: "failure" }
  /** This step, and everything downstream of it. */
  | { kind: "step"; step: StepKey };

export interface LaunchForm {
  schema: ConfigType;
  /** The config that the job or the partition brings. */
  defaults: JsonObject;
}

export type RunnerCalls = InstanceCalls &
  RunCalls &
  PartitionCalls &
  ComparisonCalls &
  CorrectionCalls &
  AutomationCalls &
  TableCalls &
  RemoteCalls;
export type RunnerEvents = RunEvents & PartitionEvents & AutomationEvents;

export type RunnerEvent = EventOf<RunnerEvents> & { instance: InstanceId };

/** How events cross the socket. The runner sends no batch until the client has confirmed the last. */
export interface Batching {
  onBatch(events: RunnerEvent[]): void;
  onBatchHandled(nothing: undefined): void;
}

export interface InstanceCalls {
  /**
   * The instance that these variables lead to, with no Python started. Where that takes Python to
   * tell, or they name none and the default one is unused, it is the last one used, and a guess.
   */
  findInstance(env: Runtime["env"]): Promise<{ instance: InstanceId; isGuess: boolean }>;
  /** Starts Python, which reads `.env` as Dagster does. */
  openInstance(runtime: Runtime): Promise<Outcome<InstanceId>>;
  /** Ends the Python processes. False if some are still at work, and will end afterwards. */
  releasePython(): Promise<boolean>;
}

export interface RunCalls {
  /** Starts Python and imports Dagster, but none of the user's code. */
  warm(request: { runtime: Runtime }): Promise<Outcome<{ dagster: string }>>;

  // These import the user's code, so only an action of the user's may lead to them.
  load(site: Site): Promise<Outcome<Graph>>;
  /** Those that the location's components have stored, after the refresh. */
  componentStates(request: Site & { refresh: Refresh }): Promise<Outcome<ComponentState[]>>;
  /** Answers once the run exists. A refused launch leaves no run behind. */
  launch(request: {
    runtime: Runtime;
    spec: RunSpec;
    debug?: Debugging;
    requestedAt?: number;
  }): Promise<Outcome<RunId>>;
  /** Runs what is missing or outdated among the spec's assets. With nothing to do, there is no run. */
  launchOutdated(request: {
    runtime: Runtime;
    spec: RunSpec;
    dryRun?: boolean;
    requestedAt?: number;
  }): Promise<Outcome<{ plan: RerunPlan; run?: RunId }>>;
  reexecute(request: {
    runtime: Runtime;
    run: RunId;
    from: ReexecuteFrom;
    debug?: Debugging;
    requestedAt?: number;
  }): Promise<Outcome<RunId>>;
  /** Oldest first, and empty if the selection is not partitioned. */
  partitionKeys(request: Site & { selection: Selection }): Promise<Outcome<string[]>>;
  launchForm(
    request: Site & { selection: Selection; partition?: PartitionChoice },
  ): Promise<Outcome<LaunchForm>>;

  /** The run that the instance's `run_retries` made of this one. Answers once that is known. */
  retryOf(run: RunId): Promise<RunId | undefined>;
  /** Answers once the run is over. */
  cancel(run: RunId): Promise<void>;

  // These read history, with no Python running.
  snapshot(location: CodeLocation): Promise<Snapshot | undefined>;
  /** Newest first. */
  runs(page: { limit: number; before?: RunId }): Promise<RunSummary[]>;
  /** Those that are not over, however many newer ones there are. */
  activeRuns(): Promise<RunSummary[]>;
  run(id: RunId): Promise<RunDetails | undefined>;
  /** One page of the events with an id above `after`. An empty page is the end, for now. */
  events(request: { run: RunId; after: number }): Promise<StoredEvent[]>;
  /**
   * Covers the assets that have history, and all those of a loaded location. With `dataOnly` none
   * is outdated, and the answer never waits for the analyser.
   */
  assetStatuses(request?: { editor?: string; dataOnly?: boolean }): Promise<AssetStatus[]>;
  /** The keys of the text in an editor. They count for the calls that name that editor. */
  draftKeys(draft: { editor: string; location: CodeLocation; keys: PackedCodeKeys }): Promise<void>;
  assetHistory(request: { asset: AssetKey; partition?: string }): Promise<AssetHistory>;
}

/** Bursts are folded, so each event is a cue to draw or to ask again. */
export interface RunEvents {
  /** Also sent when the run only has new events. `steps` holds the ones that changed. */
  onRunChanged(change: { summary: RunSummary; steps: Step[] }): void;
  /** `activity` names work that the import has turned out to need, such as "parsing dbt". */
  onImporting(state: { location: CodeLocation; isImporting: boolean; activity?: string }): void;
  onAssetsChanged(nothing: undefined): void;
  /** A load or a launch found a graph that differs from the last snapshot. */
  onSnapshot(loaded: Snapshot & { location: CodeLocation }): void;
  /** A load found the same graph again. */
  onLoaded(loaded: { location: CodeLocation; at: number }): void;
}

/**
 * Goes up with each change to this contract that a client or a runner of the last release would
 * misread. Releases with the same number work together.
 */
export const protocolNumber = 2;

export interface Release {
  protocol: number;
  version: string;
}

export interface Handshake {
  /** Other calls are served only if the token and the protocol number match. */
  hello(client: Release & { token: string }): Promise<Release>;
}
