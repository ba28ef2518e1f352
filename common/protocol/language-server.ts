/** What the extension and the language server say to each other beyond standard LSP. */
import type { AssetKey } from "../model/asset-key.ts";
import type { AssetStatus } from "../model/asset-status.ts";
import type { PackedCodeKeys } from "../model/code-key.ts";
import type { CodeLocation } from "../model/code-location.ts";
import type { Explanation } from "../model/explanation.ts";
import type { Graph, Snapshot } from "../model/graph.ts";
import type { RunSpec } from "../model/run.ts";
import type { Span } from "../model/span.ts";
import type { TriggerStatus } from "../model/trigger.ts";
import type { ConditionOf } from "./automation.ts";

export interface AnalysedLocation {
  location: CodeLocation;
  /** Read from source, and filled in from the last snapshot. */
  graph: Graph;
  /** Files that do not parse just now. Their definitions are the last good ones. */
  brokenFiles: string[];
  /** The assets whose definitions hold those errors. */
  brokenAssets: AssetKey[];
}

/** With no `graph`, a load found the same one again. With no `at` either, there is no snapshot. */
export type SnapshotNews = { location: CodeLocation } & Partial<Snapshot>;

/** A launch that has no run yet. */
export interface StartingLaunch extends Pick<RunSpec, "location" | "selection"> {
  phase: "starting" | "importing";
}

export interface AssetRename {
  /** Those that have the asset, or a check of it. */
  locations: CodeLocation[];
  from: AssetKey;
  to: AssetKey;
  /** The old and the new name of each op that is named after the asset. */
  ops: [string, string][];
  /** The names of the locations' jobs. */
  jobs: string[];
}

/** The request `daglens/impact`, whose answer is an `Outcome<Impact>`. It starts git. */
export interface ImpactQuestion {
  /** The project whose repository is meant. */
  root: string;
  /** By default, the main branch. */
  revision?: string;
}

/** Notifications from the server, by method. */
export interface ServerNotifications {
  /** Every code location of the workspace: sent at the start, and whenever a graph changes. */
  "daglens/locations": { locations: AnalysedLocation[] };
  /** All of one location's keys, unsaved text included: sent at the start, and whenever they change. */
  "daglens/codeKeys": { location: CodeLocation; keys: PackedCodeKeys };
  /** An edit or a commit may have changed the answers to `daglens/impact`. */
  "daglens/impactOutdated": undefined;
  /** What a rename leaves alone, though it may mean the asset. The spans hold after the edit. */
  "daglens/renameDoubts": { key: AssetKey; spans: Span[] };
  /** The source now has the new name. Undoing a rename is one too. */
  "daglens/renamed": AssetRename;
}

/** Requests from the server, by method. Only a client with `commands` is asked. */
export interface ServerRequests {
  /** The latest explanation of the asset's condition. Asking does not count as the user's consent. */
  "daglens/explanation": (subject: ConditionOf) => Promise<Explanation | undefined>;
}

/** Opens the one kind of hover that holds no Markdown of the user's, and so may have command links. */
export const conditionHeading = "**Automation condition**";

/** Notifications from the extension, by method. */
export interface ClientNotifications {
  "daglens/snapshot": SnapshotNews;
  /** Replaces all that is known about the project at `root`. Lenses and hovers show it. */
  "daglens/statuses": { root: string; assets: AssetStatus[] };
  /** Replaces those that were sent before. Lenses show them. */
  "daglens/starting": { launches: StartingLaunch[] };
  /** The Python that runs the project at `root`. Its files tell which Dagster is installed. */
  "daglens/interpreter": { root: string; python: string };
  /** Replaces all that is known about schedules and sensors. Any others are off. */
  "daglens/triggers": { triggers: TriggerStatus[] };
}

export interface InitializationOptions {
  /** Whether the client has the commands of `commands.ts`. Without them there are no lenses. */
  commands?: boolean;
  /** False in an untrusted folder, where lenses offer nothing that runs code. */
  canRun?: boolean;
}
