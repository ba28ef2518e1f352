/** One project root: a copy of what its history says now, which its runner keeps up to date. */
import { setTimeout as pause } from "node:timers/promises";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Graph } from "../../common/model/graph.ts";
import { isOver, type RunSummary } from "../../common/model/run.ts";
import type { Step } from "../../common/model/step.ts";
import type { RunnerClient } from "../../runner/client/connect.ts";
import { RunnerConnection, type RunnerContext } from "./runner-connection.ts";

// VS Code draws the whole list again for each new run.
const runsPerPage = 20;
// Every view redraws on new statuses, and a backfill changes them faster than a window can draw.
const statusPauseMs = 250;

export interface RunChange {
  root: string;
  summary: RunSummary;
  steps: Step[];
}

export interface ProjectListener {
  /** History was read afresh: after connecting, or because another Dagster instance is in use. */
  historyRead(project: Project): void;
  statusesChanged(project: Project): void;
  triggersChanged(project: Project): void;
  runChanged(change: RunChange): void;
  snapshotChanged(location: CodeLocation, graph: Graph): void;
}

export class Project extends RunnerConnection {
  statuses: AssetStatus[] = [];
  /** Newest first. */
  runs: RunSummary[] = [];
  hasOlderRuns = false;

  private readonly listener: ProjectListener;
  private runsKept = runsPerPage;
  private statusByKey = new Map<AssetKey, AssetStatus>();
  private statusesRead: Promise<void> = Promise.resolve();
  private statusReadIsQueued = false;
  private statusPause: Promise<void> = Promise.resolve();

  constructor(root: string, context: RunnerContext, listener: ProjectListener) {
    super(root, context);
    this.listener = listener;
  }

  statusOf(asset: AssetKey): AssetStatus | undefined {
    return this.statusByKey.get(asset);
  }

  /** Reads take turns, and all the requests that arrive during one share the next. */
  refreshStatuses(): Promise<void> {
    if (this.statusReadIsQueued) return this.statusesRead;
    this.statusReadIsQueued = true;
    return (this.statusesRead = this.statusesRead.then(async () => {
      await this.statusPause;
      this.statusPause = pause(statusPauseMs);
      this.statusReadIsQueued = false;
      this.statuses = (await this.read((runner) => runner.assetStatuses())) ?? this.statuses;
      this.statusByKey = new Map(this.statuses.map((status) => [status.key, status]));
      this.listener.statusesChanged(this);
    }));
  }

  async readOlderRuns(): Promise<void> {
    // Beyond these lie only old runs that are still active, with gaps between them.
    const newest = this.runs.slice(0, this.runsKept);
    const before = newest.at(-1)?.id;
    const page = (await this.read((runner) => runner.runs({ limit: runsPerPage, before }))) ?? [];
    this.hasOlderRuns = page.length === runsPerPage;
    this.runsKept = Math.max(this.runsKept, newest.length + page.length);
    this.storeRuns(page);
  }

  protected connected({ on }: RunnerClient): void {
    const { listener } = this;
    on("onRunChanged", ({ summary, steps }) => this.runChanged(summary, steps));
    on("onAssetsChanged", () => void this.refreshStatuses());
    on("onTriggersChanged", () => listener.triggersChanged(this));
    on("onSnapshot", ({ location, graph }) => listener.snapshotChanged(location, graph));
    on("onHistoryReplaced", () => void this.readHistory());
    void this.readHistory();
  }

  /** Also catches up on runs that began or ended while nobody here was listening. */
  private async readHistory(): Promise<void> {
    const wereActive = this.runs.filter(({ state }) => !isOver(state));
    this.runs = [];
    this.runsKept = runsPerPage;
    await Promise.all([this.refreshStatuses(), this.readOlderRuns()]);
    this.listener.historyRead(this);

    const areActive = (await this.read((runner) => runner.activeRuns())) ?? [];
    for (const id of new Set([...wereActive, ...areActive].map((run) => run.id))) {
      const details = await this.read((runner) => runner.run(id));
      if (details) this.runChanged(details.summary, details.steps);
    }
  }

  private runChanged(summary: RunSummary, steps: Step[]): void {
    this.storeRuns([summary]);
    this.listener.runChanged({ root: this.root, summary, steps });
  }

  private storeRuns(summaries: RunSummary[]): void {
    const byId = new Map([...this.runs, ...summaries].map((run) => [run.id, run]));
    const all = [...byId.values()].sort((a, b) => b.startedAt - a.startedAt);
    // A backfill makes runs by the thousand. Older ones are read again if they are asked for.
    const kept = Math.max(this.runsKept, all.findLastIndex(({ state }) => !isOver(state)) + 1);
    this.hasOlderRuns ||= all.length > kept;
    this.runs = all.slice(0, kept);
  }
}
