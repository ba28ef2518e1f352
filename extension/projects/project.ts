/** One project root: the connection to its runner, and a copy of what history says now. */
import { setTimeout as pause } from "node:timers/promises";
import * as vscode from "vscode";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Graph } from "../../common/model/graph.ts";
import { isOver, type RunSummary } from "../../common/model/run.ts";
import type { Step } from "../../common/model/step.ts";
import { describeProblem, type Outcome } from "../../common/protocol/problem.ts";
import type { RunnerCalls } from "../../common/protocol/runner.ts";
import { connectToRunner, type RunnerClient } from "../../runner/client/connect.ts";
import { Crashes } from "../feedback/crashes.ts";
import { notify, showLog } from "../workbench/messages.ts";

const runsPerPage = 50;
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

export interface ProjectContext {
  dist: string;
  log: vscode.LogOutputChannel;
  listener: ProjectListener;
}

export class Project implements vscode.Disposable {
  readonly root: string;
  statuses: AssetStatus[] = [];
  /** Newest first. */
  runs: RunSummary[] = [];
  hasOlderRuns = false;

  private readonly context: ProjectContext;
  private readonly crashes = new Crashes();
  private connection: Promise<Outcome<RunnerClient>> | undefined;
  private wasStarted = false;
  private runsKept = runsPerPage;
  private disposed = false;
  private statusByKey = new Map<AssetKey, AssetStatus>();
  private statusesRead: Promise<void> = Promise.resolve();
  private statusReadIsQueued = false;
  private statusPause: Promise<void> = Promise.resolve();

  constructor(root: string, context: ProjectContext) {
    this.root = root;
    this.context = context;
  }

  get isConnected(): boolean {
    return this.connection !== undefined;
  }

  statusOf(asset: AssetKey): AssetStatus | undefined {
    return this.statusByKey.get(asset);
  }

  /** Starts the runner, so that history arrives. Only the first call counts, even if it fails. */
  wake(): void {
    if (!this.wasStarted) this.reconnect();
  }

  /** Calls the runner, starting it if need be. Losing it in mid-call is a problem like any other. */
  async ask<Value>(
    call: (runner: RunnerCalls) => Promise<Outcome<Value>>,
  ): Promise<Outcome<Value>> {
    if (!vscode.workspace.isTrusted) {
      const message = "Running is off, because this folder is not trusted.";
      return { ok: false, problem: { kind: "refused", message } };
    }
    try {
      const connected = await (this.connection ??= this.connect());
      return connected.ok ? await call(connected.value.calls) : connected;
    } catch (error) {
      this.context.log.error(`The runner of ${this.root} did not answer.`, error);
      const cause = error instanceof Error ? error.message : String(error);
      return { ok: false, problem: { kind: "runner-failed", cause } };
    }
  }

  /** For calls that nobody asked for by name: with no runner, there is just nothing to show. */
  async read<Value>(call: (runner: RunnerCalls) => Promise<Value>): Promise<Value | undefined> {
    const outcome = await this.ask(async (runner) => ({ ok: true, value: await call(runner) }));
    return outcome.ok ? outcome.value : undefined;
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
      this.context.listener.statusesChanged(this);
    }));
  }

  async readOlderRuns(): Promise<void> {
    const before = this.runs.at(-1)?.id;
    const page = (await this.read((runner) => runner.runs({ limit: runsPerPage, before }))) ?? [];
    this.hasOlderRuns = page.length === runsPerPage;
    this.runsKept = Math.max(this.runsKept, this.runs.length + page.length);
    this.storeRuns(page);
  }

  dispose(): void {
    this.disposed = true;
    void this.connection?.then((connected) => {
      if (connected.ok) connected.value.dispose();
    });
  }

  private async connect(): Promise<Outcome<RunnerClient>> {
    const { dist, log, listener } = this.context;
    this.wasStarted = true;
    const connected = await connectToRunner({ root: this.root, dist });
    if (!connected.ok) {
      log.warn(describeProblem(connected.problem));
      this.connection = undefined;
      return connected;
    }

    const { on, closed } = connected.value;
    on("onRunChanged", ({ summary, steps }) => this.runChanged(summary, steps));
    on("onAssetsChanged", () => void this.refreshStatuses());
    on("onTriggersChanged", () => listener.triggersChanged(this));
    on("onSnapshot", ({ location, graph }) => listener.snapshotChanged(location, graph));
    on("onHistoryReplaced", () => void this.readHistory());
    void closed.then(() => this.disconnected());
    void this.readHistory();
    return connected;
  }

  /** Also catches up on runs that began or ended while nobody here was listening. */
  private async readHistory(): Promise<void> {
    const wereActive = this.runs.filter(({ state }) => !isOver(state));
    this.runs = [];
    await Promise.all([this.refreshStatuses(), this.readOlderRuns()]);
    this.context.listener.historyRead(this);

    const areActive = this.runs.filter(({ state }) => !isOver(state));
    for (const id of new Set([...wereActive, ...areActive].map((run) => run.id))) {
      const details = await this.read((runner) => runner.run(id));
      if (details) this.runChanged(details.summary, details.steps);
    }
  }

  private runChanged(summary: RunSummary, steps: Step[]): void {
    this.storeRuns([summary]);
    this.context.listener.runChanged({ root: this.root, summary, steps });
  }

  private storeRuns(summaries: RunSummary[]): void {
    const byId = new Map([...this.runs, ...summaries].map((run) => [run.id, run]));
    const all = [...byId.values()].sort((a, b) => b.startedAt - a.startedAt);
    // A backfill makes runs by the thousand. Older ones are read again if they are asked for.
    const kept = Math.max(this.runsKept, all.findLastIndex(({ state }) => !isOver(state)) + 1);
    this.hasOlderRuns ||= all.length > kept;
    this.runs = all.slice(0, kept);
  }

  private disconnected(): void {
    this.connection = undefined;
    if (this.disposed) return;
    this.context.log.warn(`The runner of ${this.root} stopped.`);
    const response = this.crashes.record(Date.now());
    if (response === "give-up") {
      notify("error", "The Daglens runner keeps stopping. The next run starts it again.", showLog);
      return;
    }
    if (response === "restart-and-tell") {
      notify("warning", "The Daglens runner stopped, and was restarted.", showLog);
    }
    this.reconnect();
  }

  private reconnect(): void {
    void this.read(() => Promise.resolve());
  }
}
