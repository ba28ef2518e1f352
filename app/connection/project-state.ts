/** One project root: a copy of what its history says now, which its runner keeps up to date. */
import { randomUUID } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import pLimit from "p-limit";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import type { PackedCodeKeys } from "../../common/model/code-key.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { MatrixSection } from "../../common/model/partitions.ts";
import { isOver, type RunSummary } from "../../common/model/run.ts";
import type { Step } from "../../common/model/step.ts";
import type { SnapshotNews } from "../../common/protocol/language-server.ts";
import type { MatrixRequest } from "../../common/protocol/partitions.ts";
import type { RunnerCalls } from "../../common/protocol/runner.ts";
import { FreshnessWatch } from "./freshness-watch.ts";
import { LastingSession, type Surroundings } from "./lasting-session.ts";
import type { Session } from "./session.ts";

// VS Code draws the whole list again for each new run.
const runsPerPage = 20;
// Every view redraws on new statuses, and a backfill changes them faster than a window can draw.
const statusPauseMs = 250;

interface Draft {
  location: CodeLocation;
  keys: PackedCodeKeys;
}

export interface RunChange {
  root: string;
  summary: RunSummary;
  steps: Step[];
}

export interface ProjectListener {
  /** History was read afresh: after connecting, or because another Dagster instance is in use. */
  historyRead(project: ProjectState): void;
  statusesChanged(project: ProjectState): void;
  triggersChanged(project: ProjectState): void;
  runChanged(change: RunChange): void;
  importingChanged?(): void;
  snapshotChanged(news: SnapshotNews): void;
}

export class ProjectState extends LastingSession {
  statuses: AssetStatus[] = [];
  /** Newest first. */
  runs: RunSummary[] = [];
  hasOlderRuns = false;
  /** The ids of the code locations that are being imported. */
  readonly importing = new Set<string>();

  private readonly listener: ProjectListener;
  /** Names this window to the runner, which then judges by the text that is being typed here. */
  private readonly editor = randomUUID();
  private readonly drafts = new Map<string, Draft>();
  private unsentDrafts = new Set<string>();
  private runsKept = runsPerPage;
  private statusByKey = new Map<AssetKey, AssetStatus>();
  private readonly oneReadAtATime = pLimit(1);
  private nextStatusRead: Promise<void> | undefined;
  private statusPause: Promise<void> = Promise.resolve();
  private readonly freshness = new FreshnessWatch(() => void this.refreshStatuses());

  constructor(root: string, surroundings: Surroundings, listener: ProjectListener) {
    super(root, surroundings);
    this.listener = listener;
  }

  statusOf(asset: AssetKey): AssetStatus | undefined {
    return this.statusByKey.get(asset);
  }

  /** Reads take turns, and all the requests that arrive during one share the next. */
  refreshStatuses(): Promise<void> {
    return (this.nextStatusRead ??= this.oneReadAtATime(async () => {
      await this.statusPause;
      this.statusPause = pause(statusPauseMs);
      this.nextStatusRead = undefined;
      const read = await this.readStatuses();
      this.statuses = this.freshness.follow(read ?? this.statuses);
      this.statusByKey = new Map(this.statuses.map((status) => [status.key, status]));
      this.listener.statusesChanged(this);
    }));
  }

  /** Those of the text in the editor, saved or not. This starts no runner. */
  setCodeKeys(location: CodeLocation, keys: PackedCodeKeys): void {
    this.drafts.set(locationId(location), { location, keys });
    this.unsentDrafts.add(locationId(location));
    if (this.isConnected) void this.refreshStatuses();
  }

  readStatuses(): Promise<AssetStatus[] | undefined> {
    return this.readAsTyped((runner, editor) => runner.assetStatuses({ editor }));
  }

  readMatrix(request: MatrixRequest): Promise<MatrixSection[] | undefined> {
    return this.readAsTyped((runner, editor) => runner.matrix({ ...request, editor }));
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

  override dispose(): void {
    this.freshness.stop();
    super.dispose();
  }

  protected connected(session: Session): void {
    const { on } = session;
    const { listener } = this;
    on("onRunChanged", ({ summary, steps }) => this.runChanged(summary, steps));
    this.importing.clear();
    this.unsentDrafts = new Set(this.drafts.keys());
    on("onImporting", ({ location, isImporting }) => {
      this.importing[isImporting ? "add" : "delete"](locationId(location));
      listener.importingChanged?.();
    });
    on("onAssetsChanged", () => void this.refreshStatuses());
    on("onTriggersChanged", () => listener.triggersChanged(this));
    on("onSnapshot", (snapshot) => listener.snapshotChanged(snapshot));
    on("onLoaded", ({ location, at }) => listener.snapshotChanged({ location, at }));
    session.onInstanceChanged = () => {
      // Another history may not know the locations yet.
      this.unsentDrafts = new Set(this.drafts.keys());
      void this.readHistory();
    };
    void this.readHistory();
  }

  private readAsTyped<Value>(
    call: (runner: RunnerCalls, editor: string) => Promise<Value>,
  ): Promise<Value | undefined> {
    const { editor } = this;
    return this.read(async (runner) => {
      const unsent = [...this.drafts].filter(([id]) => this.unsentDrafts.delete(id));
      await Promise.all(unsent.map(([, draft]) => runner.draftKeys({ editor, ...draft })));
      return call(runner, editor);
    });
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
