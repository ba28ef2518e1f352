/** Carries one run through: starts the steps that the schedule readies, and ends the run. */
import { setMaxListeners } from "node:events";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { crash, type PythonError } from "../../common/model/python-error.ts";
import { isAway } from "../../common/model/remote.ts";
import type { RunEvent, StepKey, Wait } from "../../common/model/run-event.ts";
import type { Step } from "../../common/model/step.ts";
import type { Debugging } from "../../common/protocol/runtime.ts";
import { withDbtFailures } from "../dbt/failures.ts";
import { errorOf } from "../outcomes.ts";
import type { Params } from "../python/contract/calls.ts";
import type { Plan } from "../python/contract/runs.ts";
import type { Reaper } from "../python/reaper.ts";
import { afterCrash } from "../scheduler/crash.ts";
import type { PlanStep } from "../scheduler/plan.ts";
import type { Pools } from "../scheduler/pools.ts";
import { Slots } from "../scheduler/slots.ts";
import { close, markedFailed, stoppedBecause } from "./closing.ts";
import type { DagsterRun } from "./dagster-run.ts";
import type { Gate } from "./gate.ts";
import { maxRuntimeOf } from "./instance-rules.ts";
import type { Journal, Steps } from "./journal.ts";
import type { Waiter } from "./opening.ts";
import { RunPools } from "./run-pools.ts";
import { runStepProcess } from "./step-process.ts";
import type { StepWorkers } from "./step-workers.ts";

/** A run that has started, on this machine or through a queue. */
export interface Run {
  readonly journal: Journal<Steps>;
  /** Settles when the run's last state is recorded, here and in the Dagster instance. */
  readonly over: Promise<void>;
  /** When the step of each asset imported the code, if it did not have the launch's import. */
  readonly importedAnew?: ReadonlyMap<AssetKey, number>;
  cancel(): void;
  /** After the run is over, since nobody needs to wait for it. */
  releaseWorkers(): Promise<void>;
}

export interface RunParts {
  journal: Journal;
  dagsterRun: DagsterRun;
  plan: Plan;
  /** Dagster runs every step in one process, and the schedule only follows. */
  whole: boolean;
  workers: StepWorkers;
  reaper: Reaper;
  pools: Pools;
  debug?: Debugging;
  /** For a run of only what is outdated. */
  gate?: Gate;
}

// Node's timers reach no further, which is some 24 days.
const maxTimerSeconds = 2 ** 31 / 1000;

export class LocalRun implements Run {
  readonly journal: Journal;
  readonly over: Promise<void>;
  readonly importedAnew = new Map<AssetKey, number>();
  private readonly parts: RunParts;
  private readonly slots: Slots;
  private readonly pools: RunPools;
  private readonly canceler = new AbortController();
  private readonly retryDelays = new Map<StepKey, number>();
  private readonly retryTimers = new Set<NodeJS.Timeout>();
  private processes = 0;
  private isOpen = false;
  private wholeStarted = false;
  private isAborted = false;
  private deadline?: NodeJS.Timeout;
  private error?: PythonError;
  private idle?: () => void;

  constructor(parts: RunParts, open: (waiter: Waiter) => Promise<void>, firstEvents: RunEvent[]) {
    this.parts = parts;
    this.journal = parts.journal;
    const { executor } = parts.plan;
    this.slots = new Slots(parts.debug ? { ...executor, maxConcurrent: 1 } : executor);
    this.pools = new RunPools(parts, this.canceler.signal);
    setMaxListeners(0, this.canceler.signal);
    this.over = new Promise<void>((resolve) => (this.idle = resolve)).then(() => this.finish());
    this.record(firstEvents);
    void this.occupy(() => this.open(open));
    parts.dagsterRun.onStop((state) =>
      state === "failed" ? this.abort(markedFailed) : this.cancel(),
    );
  }

  cancel(): void {
    if (this.isStopping || !this.idle) return;
    if (!this.journal.storeFailure) this.journal.setState("canceling");
    this.retryTimers.forEach(clearTimeout);
    this.canceler.abort();
    this.advance();
  }

  releaseWorkers(): Promise<void> {
    return this.parts.workers.close();
  }

  private get isStopping(): boolean {
    return this.canceler.signal.aborted;
  }

  private async open(open: (waiter: Waiter) => Promise<void>): Promise<RunEvent[]> {
    const { journal, plan, debug } = this.parts;
    const first = this.steps().find(({ state }) => state === "queued");
    const show = (wait?: Wait): void =>
      first && this.record([{ type: "waiting", step: first.key, wait }]);
    const print = (text: string): void => this.record([{ type: "printed", text }]);
    try {
      await open({ canceled: this.canceler.signal, show, print });
    } catch (error) {
      this.abort(errorOf(error));
    }
    if (this.isStopping) return [];
    if (first && this.step(first.key).wait) show();
    this.isOpen = true;

    const seconds = debug ? 0 : maxRuntimeOf(plan.instance, journal.run.tags);
    if (seconds > 0 && seconds < maxTimerSeconds) {
      const error = stoppedBecause(`Exceeded maximum runtime of ${seconds} seconds.`);
      this.deadline = setTimeout(() => this.abort(error), seconds * 1000);
    }
    return [];
  }

  private abort(error: PythonError): void {
    if (this.isStopping || !this.idle) return;
    [this.error, this.isAborted] = [error, true];
    this.cancel();
  }

  private record(events: RunEvent[]): void {
    const { journal, whole } = this.parts;
    let next = events;
    do {
      const recorded = journal.record(next);
      next = whole ? [] : recorded.flatMap((event) => this.actOn(event));
    } while (next.length > 0);
    if (journal.storeFailure) this.cancel();
    this.advance();
  }

  /** Returns the verdict on a conditional step that is ready. */
  private actOn(event: RunEvent): RunEvent[] {
    const { journal, dagsterRun, gate } = this.parts;
    if (event.type === "retrying") this.retryDelays.set(event.step, event.delaySeconds);
    if (event.type === "waiting" && isAway(event.wait)) this.slots.vacate(event.step);
    if (event.type === "skipped") dagsterRun.record(event);
    if (event.type !== "queued") return [];
    const { runs = true, events = [] } = gate?.decide(event.step, journal.scheduler.steps) ?? {};
    if (runs) this.slots.enqueue(event.step, this.planOf(event.step));
    return events;
  }

  private readonly advance = (): void => {
    if (this.isOpen && !this.isStopping) {
      if (this.parts.whole) this.startWhole();
      else this.startReadySteps();
    }
    const wanted = this.parts.whole ? !this.wholeStarted : !this.journal.scheduler.isComplete;
    if (this.processes > 0 || (wanted && !this.isStopping)) return;
    this.idle?.();
    this.idle = undefined;
  };

  private startReadySteps(): void {
    for (;;) {
      const claimed: (() => void)[] = [];
      const key = this.slots.take((key, plan) => {
        const release = this.pools.claimHere([plan], key, this.advance);
        return release !== undefined && claimed.push(release) > 0;
      });
      if (key === undefined) return;
      void this.occupy(
        () => this.runStep(key),
        () => claimed[0]?.(),
      );
    }
  }

  private startWhole(): void {
    const first = this.steps().find(({ state }) => state === "queued")?.key;
    const release =
      first &&
      !this.wholeStarted &&
      this.pools.claimHere(this.parts.plan.steps, first, this.advance);
    if (!release) return;
    this.wholeStarted = true;
    void this.occupy(() => this.runWhole(first), release);
  }

  private async occupy(work: () => Promise<RunEvent[]>, release?: () => void): Promise<void> {
    this.processes += 1;
    const lastEvents = await work();
    this.processes -= 1;
    // Recorded first, so that a run with nothing in progress is never taken to be over.
    this.record(lastEvents);
    release?.();
  }

  private async runStep(key: StepKey): Promise<RunEvent[]> {
    const { scheduler } = this.journal;
    if (!(await this.awaitPools(key))) return [];
    this.journal.record([{ type: "launched", step: key }]);
    const error = await this.execute(
      { step: key, alone: key, known: scheduler.knownFor(key) },
      (e) => this.record([e]),
    );
    await this.pools.freeInInstance(this.planOf(key), key);
    this.slots.release(key);
    if (this.isStopping) return this.endsOfStalls(key);

    const step = this.step(key);
    if (step.state === "running") {
      const policy = this.parts.plan.executor.retries ? this.planOf(key).retry : undefined;
      const verdict = afterCrash(step, policy, error ?? crash("The step ended with no result."));
      this.parts.dagsterRun.record(verdict);
      this.record([verdict]);
    } else if (step.state === "succeeded" && error) {
      this.error ??= { ...error, message: `${error.message} (after ${key} had succeeded)` };
    }
    this.scheduleRetry(key);
    return [{ type: "exited", step: key }];
  }

  /** While other tools' steps fill its pool, another step may have its slot. False if canceled. */
  private async awaitPools(key: StepKey): Promise<boolean> {
    const slot = { isGivenUp: false };
    const isClaimed = await this.pools.claimInInstance([this.planOf(key)], key, () => {
      slot.isGivenUp = true;
      this.slots.vacate(key);
      this.advance();
    });
    if (!slot.isGivenUp || !isClaimed) return isClaimed;
    await new Promise<void>((granted) => {
      this.slots.reclaim(key, granted);
      this.canceler.signal.addEventListener("abort", () => granted());
    });
    return !this.isStopping;
  }

  private async runWhole(first: StepKey): Promise<RunEvent[]> {
    if (!(await this.pools.claimInInstance(this.parts.plan.steps, first))) return [];
    this.journal.record([{ type: "launched", step: first }]);
    const error = await this.execute(
      { step: first, known: this.journal.scheduler.known() },
      (e) => {
        const isLast = e.type === "succeeded" || e.type === "failed";
        this.record(isLast ? [e, { type: "exited", step: e.step }] : [e]);
      },
    );
    const running = this.steps().filter(({ state }) => state === "running");
    if (running.length === 0) this.error ??= error;
    if (this.isStopping || running.length === 0 || !error) return this.endsOfStalls();
    return running.flatMap(({ key: step }) => {
      const failure: RunEvent = { type: "failed", step, error };
      this.parts.dagsterRun.record(failure);
      return [failure, { type: "exited", step }];
    });
  }

  private execute(
    steps: Pick<Params<"execute">, "step" | "alone" | "known">,
    record: (event: RunEvent) => void,
  ): Promise<PythonError | undefined> {
    const { reaper, workers, plan, debug, whole, gate } = this.parts;
    const { waiting, queued } = this.journal.summary.steps;
    const { retries } = plan.executor;
    // A debugger can only reach a step that runs here.
    const remote = (plan.executor.remote === true && !whole && !debug) || undefined;
    const outdated = gate?.instructionsFor(steps.alone && this.step(steps.alone));
    return runStepProcess({
      reaper,
      take: async () => {
        const taken = await workers.take(whole ? {} : { waiting, queued });
        if (taken.importsAt !== undefined) {
          for (const { assets } of whole ? plan.steps : [this.planOf(steps.step)])
            for (const asset of assets) this.importedAnew.set(asset, taken.importsAt);
        }
        return taken;
      },
      request: { ...steps, run: this.journal.summary.id, retries, remote, debug, outdated },
      canceled: this.canceler.signal,
      isWanted: (step) => {
        const { runs = true, events = [] } = gate?.decide(step, this.journal.scheduler.steps) ?? {};
        this.record(events);
        return runs;
      },
      hasResult: () =>
        whole ? this.journal.scheduler.isComplete : this.step(steps.step).state !== "running",
      reclaimSlot: (granted) => (whole ? granted() : this.slots.reclaim(steps.step, granted)),
      record: (event) => {
        if (event.type !== "failed" && event.type !== "retrying") return record(event);
        // To Dagster, an interrupted step has failed.
        if (this.isStopping) return;
        record(event.error ? { ...event, error: withDbtFailures(event.error) } : event);
      },
    });
  }

  /** For a process whose end is not otherwise recorded: that of one step, or else of them all. */
  private endsOfStalls(key?: StepKey): RunEvent[] {
    const steps = key ? [this.step(key)] : this.steps();
    return steps.flatMap(({ key: step, stall }) => (stall ? { type: "exited", step } : []));
  }

  private scheduleRetry(step: StepKey): void {
    const seconds = this.retryDelays.get(step);
    if (seconds === undefined) return;
    this.retryDelays.delete(step);
    const timer = setTimeout(() => {
      this.retryTimers.delete(timer);
      this.record([{ type: "queued", step }]);
    }, seconds * 1000);
    this.retryTimers.add(timer);
  }

  private finish(): Promise<void> {
    const { journal, dagsterRun, debug } = this.parts;
    const { error, isAborted } = this;
    clearTimeout(this.deadline);
    return close(journal, dagsterRun, { error, isAborted, mayRetry: this.isOpen && !debug });
  }

  private steps(): Step[] {
    return [...this.journal.scheduler.steps.values()];
  }

  private step(key: StepKey): Step {
    return this.journal.scheduler.stepOf(key);
  }

  private planOf(key: StepKey): PlanStep {
    return this.journal.scheduler.planOf(key);
  }
}
