/** Carries one backfill through: launches the runs that its queue readies, and records their ends. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import {
  backfillTag,
  type BackfillState,
  type BackfillSummary,
} from "../../common/model/backfill.ts";
import { orUnpartitioned, type Subject } from "../../common/model/partitions.ts";
import type { RunId } from "../../common/model/run.ts";
import { describeProblem } from "../../common/protocol/problem.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import { inFewWords } from "../few-words.ts";
import { problemOf } from "../outcomes.ts";
import type { Launcher } from "../runs/launcher.ts";
import type { Run } from "../runs/run.ts";
import { assetsOf, type BackfillPlan, type PlannedRun } from "../store/backfill-plan.ts";
import type { BackfillRecord, Progress } from "../store/backfill-table.ts";
import type { History } from "../store/history.ts";
import { partitionedJob, trackOf } from "../store/partitions/subjects.ts";
import { endingOf, resumePoint, type Ending } from "./endings.ts";
import { QueuedCells } from "./queued-cells.ts";
import { ReadyRuns } from "./ready-runs.ts";
import { runSpecOf } from "./run-spec.ts";

export interface BackfillParts {
  history: History;
  launcher: Launcher;
  runtime: Runtime;
  announce(summary: BackfillSummary): void;
}

export class Backfill {
  /** Settles when the backfill's last state is recorded. */
  readonly over: Promise<void>;
  private readonly parts: BackfillParts;
  private readonly record: BackfillRecord;
  private readonly plan: BackfillPlan & { progress: Progress[] };
  private readonly queue: ReadyRuns;
  private readonly queued: QueuedCells;
  private readonly live = new Set<Run>();
  private readonly spentBefore: number;
  private readonly pace = { since: Date.now(), until: 0, ended: 0 };

  /** Runs whatever has not succeeded yet. */
  constructor(parts: BackfillParts, stored: BackfillRecord) {
    const { backfills, activity } = parts.history;
    this.parts = parts;
    // An earlier release kept only the two ends.
    this.spentBefore =
      stored.millisecondsSpent ?? (stored.endedAt ?? stored.startedAt) - stored.startedAt;
    this.record = { ...stored, state: "running", endedAt: undefined, interruption: undefined };
    this.plan = backfills.plan(stored.id);
    const wanted = this.plan.progress.flatMap(({ state }, number) =>
      state === "succeeded" ? [] : number,
    );
    backfills.setProgress(stored.id, wanted, { state: "queued" });
    this.store();
    this.queue = new ReadyRuns(this.plan, wanted);
    const runs = wanted.flatMap((number) => this.plan.runs[number] ?? []);
    this.queued = new QueuedCells(activity, stored.id, runs, (run) => this.subjectsOf(run));
    this.over = this.carryOut();
  }

  get summary(): BackfillSummary {
    const summary = this.parts.history.backfills.summary(this.record);
    const { since, until, ended } = this.pace;
    const { queued = 0, running = 0 } = summary.runs;
    // Until each place has seen a run through, the pace says more about start-up than about work.
    if (summary.state !== "running" || ended < (this.record.spec.parallel ?? 1)) return summary;
    return { ...summary, millisecondsLeft: ((until - since) / ended) * (queued + running) };
  }

  cancel(): void {
    if (this.record.state !== "running") return;
    this.record.state = "canceling";
    for (const run of this.live) run.cancel();
    this.parts.announce(this.summary);
  }

  private get isStopping(): boolean {
    return this.record.state !== "running" || this.record.interruption !== undefined;
  }

  private async carryOut(): Promise<void> {
    const underWay = new Set<Promise<unknown>>();
    let wake = (): void => undefined;
    for (;;) {
      while (!this.isStopping && underWay.size < (this.record.spec.parallel ?? 1)) {
        const number = this.queue.take();
        if (number === undefined) break;
        const work: Promise<unknown> = this.make(number)
          .catch((error: unknown) => (this.record.interruption = describeProblem(problemOf(error))))
          .finally(() => underWay.delete(work) && wake());
        underWay.add(work);
      }
      if (underWay.size === 0) return this.finish();
      await new Promise<void>((resolve) => (wake = resolve));
    }
  }

  /** Throws if no other run could start either, as when the code has stopped loading. */
  private async make(number: number): Promise<void> {
    const run = this.plan.runs[number];
    if (!run) return;
    const { spoiled, ...progress } = await this.launch(number, run).catch(
      (error: unknown): Ending => {
        const problem = problemOf(error);
        if (problem.kind !== "refused" && problem.kind !== "bad-config") throw error;
        return {
          state: "failed",
          cause: describeProblem(problem),
          spoiled: assetsOf(this.plan, run),
        };
      },
    );
    Object.assign(this.pace, { until: Date.now(), ended: this.pace.ended + 1 });
    this.store();
    this.setProgress([number], progress);
    if (!this.isStopping) this.block(this.queue.end(number, spoiled), spoiled);
  }

  private block(numbers: number[], by: AssetKey[]): void {
    const { history } = this.parts;
    const origin = { run: this.record.id, backfill: this.record.id, reported: false };
    const attempt = { state: "blocked", at: Date.now(), step: "", cause: inFewWords(by) } as const;
    history.transaction(() => {
      for (const run of numbers.flatMap((number) => this.plan.runs[number] ?? [])) {
        for (const subject of this.subjectsOf(run)) {
          history.cells.record(subject, orUnpartitioned(run.partitions), origin, attempt);
        }
      }
    });
    this.setProgress(numbers, { state: "blocked" });
  }

  private async launch(number: number, planned: PlannedRun): Promise<Ending> {
    const { history, launcher, runtime } = this.parts;
    const assets = assetsOf(this.plan, planned);
    const earlier = this.plan.progress[number]?.run;
    const past = earlier && launcher.details(history, earlier);
    const from = past && resumePoint(past);
    if (past && !from) return { state: "succeeded", spoiled: [] };

    const spec = runSpecOf(this.record.spec, assets, planned.partitions);
    const run = await launcher.launch({
      runtime,
      spec: { ...spec, tags: { ...spec.tags, [backfillTag]: this.record.id } },
      pinnedConfig: past && from?.kind !== "start" ? past.config : this.record.pinnedConfig,
      parent: past && from && { run: past.summary.id, from },
    });
    let { details } = run.journal;
    for (
      let id: RunId | undefined = details.summary.id;
      id;
      id = await launcher.retryOf(history, id)
    ) {
      await this.follow(number, id);
      details = launcher.details(history, id) ?? details;
    }
    return endingOf(details, assets);
  }

  private async follow(number: number, id: RunId): Promise<void> {
    const run = this.parts.launcher.live(this.parts.history, id);
    this.setProgress([number], { state: "running", run: id });
    if (!run) return;
    this.live.add(run);
    if (this.record.state === "canceling") run.cancel();
    await run.over;
    this.live.delete(run);
  }

  private setProgress(numbers: number[], progress: Progress): void {
    if (numbers.length === 0) return;
    this.parts.history.backfills.setProgress(this.record.id, numbers, progress);
    const runs = numbers.flatMap((number) => this.plan.runs[number] ?? []);
    for (const run of runs) this.queued.remove(run);
    this.parts.announce(this.summary);
  }

  private finish(): void {
    const { backfills } = this.parts.history;
    this.queued.clear();
    if (this.record.state === "canceling") backfills.cancelQueued(this.record.id);
    Object.assign(this.record, { state: this.lastState(), endedAt: Date.now() });
    this.store();
    this.parts.announce(this.summary);
  }

  /** Called as each run ends too, since a runner that is killed records no end. */
  private store(): void {
    this.record.millisecondsSpent = this.spentBefore + Date.now() - this.pace.since;
    this.parts.history.backfills.update(this.record);
  }

  private lastState(): BackfillState {
    const { queued, running, failed, blocked, canceled } = this.summary.runs;
    if (queued ?? running) return "interrupted";
    if (canceled && (this.record.state === "canceling" || !failed)) return "canceled";
    return (failed ?? blocked) ? "failed" : "succeeded";
  }

  private subjectsOf(run: PlannedRun): Subject[] {
    const { catalogue } = this.parts.history;
    const { location, selection } = this.record.spec;
    const assets = assetsOf(this.plan, run);
    const layout = catalogue.location(location)?.layout;
    if (assets.length === 0 && layout && selection.kind === "job") {
      return [
        { job: trackOf(selection.name ?? "", partitionedJob(layout, selection)?.partitionSet) },
      ];
    }
    return assets.flatMap((asset) => [
      { asset },
      ...(catalogue.asset(asset)?.checks.map((check) => ({ asset, check })) ?? []),
    ]);
  }
}
