/** The contract between the extension and its webviews, over JSON-RPC on `postMessage`. */
import type { AssetKey } from "../model/asset-key.ts";
import type { AssetHistory, AssetStatus } from "../model/asset-status.ts";
import type { CodeLocation } from "../model/code-location.ts";
import type { Impact } from "../model/impact.ts";
import type { JsonObject } from "../model/json.ts";
import type { StoredEvent } from "../model/run-event.ts";
import type {
  PartitionChoice,
  RunDetails,
  RunId,
  RunSpec,
  RunSummary,
  Selection,
} from "../model/run.ts";
import type { Position } from "../model/span.ts";
import type { Trigger } from "../model/trigger.ts";
import type { TriggerPageCalls, TriggerPageEvents } from "./automation.ts";
import type { Commands, RunAddress } from "./commands.ts";
import type { ComparisonPage, ComparisonPageCalls } from "./comparisons.ts";
import type { AnalysedLocation } from "./language-server.ts";
import type { PartitionPageCalls, PartitionsPage } from "./partitions.ts";
import type { Outcome } from "./problem.ts";
import type { LaunchForm, ReexecuteFrom } from "./runner.ts";
import type { SimulationPageCalls } from "./simulation.ts";
import type { Preview, TablePageCalls } from "./tables.ts";

/** What one webview shows. It keeps this as its state, so that a reload can restore it. */
export type Page =
  | { kind: "lineage" }
  /** The asset graph, or one job's. */
  | { kind: "graph"; location?: CodeLocation; job?: string }
  /** With `explainAt`, its condition is explained as the page opens. */
  | { kind: "asset"; location: CodeLocation; asset: AssetKey; explainAt?: number }
  | { kind: "preview"; location: CodeLocation; asset: AssetKey; partition?: string }
  | { kind: "run"; root: string; run: RunId }
  | PartitionsPage
  | ComparisonPage
  | { kind: "simulation" }
  /** With `testAt`, the trigger is tested as the page opens. The time tells two requests apart. */
  | { kind: "automation"; trigger?: Trigger; testAt?: number }
  /** `lastPartition` is for a spec with none, until the user chooses one. */
  | { kind: "launch"; spec: RunSpec; lastPartition?: PartitionChoice };

export interface Workspace {
  /** Undefined until the first analysis ends. */
  locations?: AnalysedLocation[];
  /** False in an untrusted folder. */
  canRun: boolean;
}

export interface Focus {
  location: CodeLocation;
  asset: AssetKey;
}

/** Run config saved as a YAML file in the project. */
export interface Preset {
  name: string;
  yaml: string;
}

export type Invocation = {
  [Name in keyof Commands]: { command: Name; argument: Commands[Name] };
}[keyof Commands];

interface Selected {
  location: CodeLocation;
  selection: Selection;
}

export interface ExtensionCalls
  extends
    ComparisonPageCalls,
    PartitionPageCalls,
    SimulationPageCalls,
    TablePageCalls,
    TriggerPageCalls {
  /** The first call of a webview. Events follow it. */
  page(): Promise<Page>;
  workspace(): Promise<Workspace>;
  /** The asset under the cursor. */
  focus(): Promise<Focus | undefined>;
  /** What the project's branch changes. Nothing in an untrusted folder, where git is not run. */
  impact(root: string): Promise<Outcome<Impact> | undefined>;

  assetStatuses(root: string): Promise<AssetStatus[]>;
  assetHistory(request: {
    root: string;
    asset: AssetKey;
    partition?: string;
  }): Promise<AssetHistory>;
  run(address: RunAddress): Promise<RunDetails | undefined>;
  latestRun(request: { location: CodeLocation; job: string }): Promise<RunDetails | undefined>;
  events(request: RunAddress & { after: number }): Promise<StoredEvent[]>;

  /** Imports the project, so that Dagster fills in what source cannot tell. */
  load(location: CodeLocation): Promise<void>;
  partitionKeys(selected: Selected): Promise<Outcome<string[]>>;
  launchForm(
    request: Selected & { partition?: PartitionChoice },
  ): Promise<Outcome<LaunchForm & { remembered?: JsonObject; presets: Preset[] }>>;
  savePreset(request: Selected & Preset): Promise<Outcome<Preset[]>>;
  /**
   * Launches exactly this spec, remembers its config, and opens the run. `forget` marks config that
   * came with the partition, and so must not be used again for another.
   */
  submit(spec: RunSpec & { forget?: boolean }): Promise<Outcome<RunId>>;
  preview(request: Focus & { partition?: string }): Promise<Outcome<Preview>>;
  cancel(address: RunAddress): Promise<void>;
  /** The webview is moved on to the new run. */
  reexecute(request: RunAddress & { from: ReexecuteFrom; debug?: boolean }): Promise<void>;

  invoke(invocation: Invocation): Promise<void>;
  openPage(page: Page): Promise<void>;
  openFile(place: { file: string; position?: Position }): Promise<void>;
  /** Only http and https links are opened. */
  openLink(url: string): Promise<void>;
  saveSvg(image: { name: string; svg: string }): Promise<void>;
}

export interface ExtensionEvents extends TriggerPageEvents {
  onPage(page: Page): void;
  /** Python source has changed, saved or not. Only a launch form is told. */
  onCodeEdited(): void;
  onWorkspace(workspace: Workspace): void;
  onImpactOutdated(): void;
  onFocus(focus: Focus): void;
  onAssetStatuses(change: { root: string; assets: AssetStatus[] }): void;
  onRunChanged(change: { root: string; summary: RunSummary }): void;
}
