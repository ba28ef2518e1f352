/** One run's record while it is live: nothing is acted on or announced until it is stored. */
import type { PythonError } from "../../common/model/python-error.ts";
import type { RunEvent, StepKey } from "../../common/model/run-event.ts";
import type { RunDetails, RunState, RunSummary } from "../../common/model/run.ts";
import type { Step } from "../../common/model/step.ts";
import type { Emit } from "../../common/protocol/contract.ts";
import type { RunEvents } from "../../common/protocol/runner.ts";
import { errorOf } from "../outcomes.ts";
import type { StepScheduler } from "../scheduler/step-scheduler.ts";
import type { BuildSources } from "../store/change.ts";
import type { History } from "../store/history.ts";
import type { RunRecord } from "../store/run-table.ts";

/** What a journal needs of a schedule. */
export type Steps = Pick<StepScheduler, "steps" | "apply">;

export class Journal<Scheduled extends Steps = StepScheduler> {
  readonly run: RunRecord;
  readonly scheduler: Scheduled;
  /** Set once the store has failed. The run is then stopped, since nothing of it could be kept. */
  storeFailure?: PythonError;
  readonly history: History;
  private readonly sources: BuildSources;
  private readonly emit: Emit<RunEvents>;

  constructor(
    sources: BuildSources & { history: History },
    run: RunRecord,
    scheduler: Scheduled,
    emit: Emit<RunEvents>,
  ) {
    this.history = sources.history;
    this.sources = sources;
    this.run = run;
    this.scheduler = scheduler;
    this.emit = emit;
  }

  get summary(): RunSummary {
    return this.run.summary;
  }

  get details(): RunDetails {
    const { reused, ...details } = this.run;
    return { ...details, steps: [...this.scheduler.steps.values()] };
  }

  /** Records the events and all that follows from them. Returns both, in order. */
  record(given: RunEvent[]): RunEvent[] {
    const events = [...given];
    const at = Date.now();
    const changed = new Map<StepKey, Step>();
    for (const event of events) {
      const before = event.step && this.scheduler.steps.get(event.step);
      for (const consequence of this.scheduler.apply(event, at)) events.push(consequence);
      const after = event.step && this.scheduler.steps.get(event.step);
      if (after && after !== before) changed.set(after.key, this.count(before, after));
      if (event.type === "checked" && !event.passed) this.summary.failedChecks += 1;
    }
    const steps = [...changed.values()];
    const change = {
      at,
      events,
      // Until such a step is found to run, it is no attempt at its assets.
      changed: steps.filter(({ isConditional }) => !isConditional),
      steps: this.scheduler.steps,
      sources: this.sources,
    };
    this.store(() => this.history.append(this.summary, change));
    this.emit("onRunChanged", { summary: this.summary, steps });
    const isAboutAssets = steps.some(({ assets, checks }) => assets.length + checks.length > 0);
    if (isAboutAssets || events.some((event) => "asset" in event)) {
      this.emit("onAssetsChanged", undefined);
    }
    return events;
  }

  setState(state: RunState, error?: PythonError): void {
    this.sources.check();
    this.summary.state = state;
    if (state !== "canceling") this.summary.endedAt = Date.now();
    this.run.error = error;
    this.store(() => this.history.runs.update(this.run));
    this.emit("onRunChanged", { summary: this.summary, steps: [] });
  }

  private count(before: Step | undefined, after: Step): Step {
    const counts = this.summary.steps;
    if (before) counts[before.state] = (counts[before.state] ?? 0) - 1 || undefined;
    counts[after.state] = (counts[after.state] ?? 0) + 1;
    return after;
  }

  private store(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.storeFailure ??= errorOf(error);
    }
  }
}
