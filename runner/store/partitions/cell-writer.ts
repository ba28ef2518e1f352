/** Turns what happens in one of our runs into the attempts and activity of the cells that it is for. */
import type { AssetKey } from "../../../common/model/asset-key.ts";
import { unpartitioned, type CellAttempt, type Subject } from "../../../common/model/partitions.ts";
import { errorHeadline } from "../../../common/model/python-error.ts";
import type { RunEvent } from "../../../common/model/run-event.ts";
import type { RunSummary } from "../../../common/model/run.ts";
import { isFinished, opName, topOp, type Step } from "../../../common/model/step.ts";
import { subjectOfCheck, type BuildTable } from "../build-table.ts";
import type { Change } from "../change.ts";
import type { RunTable } from "../run-table.ts";
import { failureOf } from "../step-failure.ts";
import type { Activity } from "./activity.ts";
import type { Catalogue } from "./catalogue.ts";
import type { CellTable } from "./cell-table.ts";
import { partitionSetTag, trackOf } from "./subjects.ts";

interface Stores {
  runs: RunTable;
  catalogue: Catalogue;
  cells: CellTable;
  builds: BuildTable;
  activity: Activity;
}

export class CellWriter {
  private readonly stores: Stores;
  private readonly runs = new WeakMap<RunSummary, RunCells>();

  constructor(stores: Stores) {
    this.stores = stores;
  }

  write(run: RunSummary, change: Change): void {
    const cells = this.runs.get(run) ?? new RunCells(this.stores, run);
    this.runs.set(run, cells);
    for (const step of change.changed) change.sources?.noteStep(step);
    for (const event of change.events) cells.report(event, change);
    for (const step of change.changed) cells.step(step, change);
    cells.wholeJob(change);
  }
}

type Outcome = Pick<CellAttempt, "state" | "cause">;

class RunCells {
  private readonly stores: Stores;
  private readonly run: RunSummary;
  private readonly partitions: string[] = [];
  /** Set for a partitioned run of a job. */
  private readonly job?: { track: string; whole: boolean };
  /** The graphs in which an op wrote data on the side, which no later op's value tells of. */
  private readonly writers = new Set<string>();
  private jobState?: Outcome["state"];

  constructor(stores: Stores, run: RunSummary) {
    this.stores = stores;
    this.run = run;
    const record = run.partition === undefined ? undefined : stores.runs.find(run.id);
    if (!record) return;
    const { partition, selection } = record.spec;
    if (partition?.kind === "key") this.partitions = [partition.key];
    if (partition?.kind === "range") this.partitions = partition.keys ?? [];
    if (selection.kind !== "job") return;
    const track = trackOf(selection.name ?? "", record.tags[partitionSetTag]);
    this.job = { track, whole: !selection.ops?.length && !selection.assets };
  }

  report(event: RunEvent, { at, sources }: Change): void {
    if (event.type === "succeeded" && event.hasWritten) this.writers.add(topOp(event.step));
    if (event.type !== "materialized" && event.type !== "checked") return;
    const { asset, step, partition } = event;
    const check = event.type === "checked" ? event : undefined;
    const state = check?.passed === false ? "failed" : "succeeded";
    const partitions = partition === undefined ? this.partitionsOf(asset) : [partition];
    const attempt = { state, at, step, cause: check?.description } as const;
    this.record({ asset, check: check?.name }, partitions, attempt, true);
    if (event.type === "checked") {
      const subject = subjectOfCheck(asset, event.name);
      const result = { at, ...sources?.sourceOf(subject, step) };
      for (const key of partitions) this.stores.builds.record(subject, key, result);
      return;
    }
    const { digest, isUnconfirmed, sameAsStoredAt } = event;
    const build = {
      at,
      ...(!this.writers.has(topOp(step)) && { digest, isUnconfirmed, sameAsStoredAt }),
      ...sources?.sourceOf(asset, step),
    };
    for (const key of partitions) this.stores.builds.record(asset, key, build);
  }

  step(step: Step, { at, steps }: Change): void {
    const outcome = outcomeOf(step, steps);
    // A step that succeeds has reported all that it built, and so has left out the rest.
    const unreported: Outcome | undefined =
      outcome?.state === "succeeded" ? { state: "skipped" } : outcome;
    const subjects = [
      ...step.assets.map((asset) => ({ asset })),
      ...step.checks.map(({ asset, name }) => ({ asset, check: name })),
    ];
    for (const subject of subjects) {
      const partitions = this.partitionsOf(subject.asset);
      this.claim(subject, partitions, step);
      if (unreported) this.record(subject, partitions, { ...unreported, at, step: step.key });
    }
    if (this.job) this.op({ job: this.job.track, op: opName(step.key) }, step, outcome, at);
  }

  /** Mapped steps are planned when their producer has exited, so only then can the job be over. */
  wholeJob({ at, events, changed }: Change): void {
    if (!this.job?.whole) return;
    const { waiting, queued, running, failed, canceled } = this.run.steps;
    const isOpen = Boolean(waiting ?? queued ?? running);
    const mayBeOver = Boolean(failed ?? canceled) || events.some(({ type }) => type === "exited");
    if (isOpen ? changed.length === 0 : !mayBeOver) return;
    const state = isOpen ? "running" : failed ? "failed" : canceled ? "canceled" : "succeeded";
    if (state === this.jobState) return;

    this.jobState = state;
    const { partitions, run } = this;
    const subject = { job: this.job.track };
    const claim = { state: "running", partitions, backfill: run.backfill } as const;
    this.stores.activity.set(subject, run.id, isOpen ? claim : undefined);
    this.record(subject, partitions, { state, at, step: "" });
  }

  private op(
    subject: { job: string; op: string },
    step: Step,
    outcome: Outcome | undefined,
    at: number,
  ): void {
    const { partitions } = this;
    this.claim(subject, partitions, step);
    if (!outcome) return;
    if (outcome.state === "skipped")
      this.stores.cells.clear(subject, partitions, this.run.startedAt);
    this.record(subject, partitions, { ...outcome, at, step: step.key });
  }

  private claim(subject: Subject, partitions: string[], { key, state }: Step): void {
    const { id, backfill } = this.run;
    const claim = { state: state === "running" ? state : "queued", partitions, backfill } as const;
    this.stores.activity.set(subject, `${id} ${key}`, isFinished(state) ? undefined : claim);
  }

  private record(
    subject: Subject,
    partitions: string[],
    attempt: CellAttempt,
    reported = false,
  ): void {
    const { id: run, backfill } = this.run;
    this.stores.cells.record(subject, partitions, { run, backfill, reported }, { ...attempt, run });
  }

  private partitionsOf(asset: AssetKey): string[] {
    const isPartitioned = this.partitions.length > 0 && this.stores.catalogue.asset(asset);
    return isPartitioned ? this.partitions : [unpartitioned];
  }
}

function outcomeOf(step: Step, steps: Change["steps"]): Outcome | undefined {
  const { state, error } = step;
  if (state === "waiting" || state === "queued") return undefined;
  if (state !== "abandoned") return { state, cause: error && errorHeadline(error) };

  const failure = failureOf(step, steps);
  if (failure) return { state: "failed", cause: errorHeadline(failure) };
  return { state: "blocked", cause: step.blockedBy };
}
