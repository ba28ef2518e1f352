/** Starts runs and re-executions, and knows which runs are live. */
import { randomUUID } from "node:crypto";
import type { JsonObject } from "../../common/model/json.ts";
import { runQueueTag } from "../../common/model/remote.ts";
import {
  isOver,
  type RunDetails,
  type RunId,
  type RunSpec,
  type RunSummary,
} from "../../common/model/run.ts";
import type { Debugging, ReexecuteFrom, Runtime } from "../../common/protocol/runner.ts";
import { errorOf, refusal } from "../problem-error.ts";
import type { Context, Project } from "../project/project.ts";
import { chooseForkPoint } from "../python/fork-point.ts";
import { dismiss, type Host } from "../python/host.ts";
import { Pools } from "../scheduler/pools.ts";
import { reusableSteps, successesIn } from "../scheduler/reuse.ts";
import { Schedule, type ReusedStep } from "../scheduler/schedule.ts";
import type { History } from "../store/history.ts";
import type { RunRecord } from "../store/run-table.ts";
import { Admission } from "./admission.ts";
import { DagsterRun } from "./dagster-run.ts";
import { Journal } from "./journal.ts";
import { awaitInputs, open, type BuildInputs } from "./opening.ts";
import { prepare, type Prepared } from "./prepare.ts";
import { sendToQueue } from "./queued-run.ts";
import { newRecord } from "./record.ts";
import { Retries } from "./retries.ts";
import { LocalRun, type Run } from "./run.ts";
import { StepWorkers } from "./step-workers.ts";

export interface Launch {
  runtime: Runtime;
  spec: RunSpec;
  debug?: Debugging;
  parent?: { run: RunId; from: ReexecuteFrom };
  /** What the spec's config came to before, for a run that repeats or goes on with earlier work. */
  pinnedConfig?: JsonObject;
  buildInputs?: BuildInputs;
  /** For this run alone, and not for one that repeats it. */
  tags?: Record<string, string>;
  notices?: string[];
  /** For a run that was taken from a queue. Its launcher, which has the history, settled these. */
  taken?: { id: RunId; parent?: RunId; reused: ReusedStep[] };
}

export type RunObserver = (run: Run, launch: Launch, context: Context) => void;

export class Launcher {
  /** Also holds each run whose end could not be stored, so that clients learn why. */
  private readonly runs = new Map<RunId, Run>();
  private readonly observers: RunObserver[] = [];
  private readonly pools = new Pools();
  private readonly admission = new Admission();
  private readonly retries = new Retries((launch) => this.launch(launch));
  private readonly project: Project;
  private readonly keepAlive: () => () => void;

  constructor(project: Project, keepAlive: () => () => void) {
    this.project = project;
    this.keepAlive = keepAlive;
  }

  /** Returns once the run exists. */
  launch(launch: Launch): Promise<Run> {
    // The debugger must be there before any thread is, and a fork would lose its own.
    const runtime: Runtime = launch.debug ? { ...launch.runtime, fork: "off" } : launch.runtime;
    const release = this.keepAlive();
    return new Promise<Run>((started, refused) => {
      this.project
        .withPython(runtime, (context) => this.carryOut(context, launch, started))
        .catch(refused)
        .finally(release);
    });
  }

  /** The observer is given each run as it starts, whoever launched it. */
  observe(observer: RunObserver): void {
    this.observers.push(observer);
  }

  get active(): RunSummary[] {
    const summaries = [...this.runs.values()].map(({ journal }) => journal.summary);
    return summaries.filter(({ state }) => !isOver(state));
  }

  live(id: RunId): Run | undefined {
    return this.runs.get(id);
  }

  details(id: RunId): RunDetails | undefined {
    const live = this.runs.get(id);
    if (live) return live.journal.details;
    const runs = this.project.histories.holding(id)?.runs;
    const record = runs?.find(id);
    if (!runs || !record) return undefined;
    const { reused, ...details } = record;
    return { ...details, steps: [...runs.steps(id).values()] };
  }

  async retryOf(id: RunId): Promise<RunId | undefined> {
    await this.retries.settled(id);
    return this.details(id)?.retriedAs;
  }

  summaries(limit: number, before?: RunId): RunSummary[] {
    const stored = this.project.histories.current?.runs.page(limit, before) ?? [];
    return stored.map((summary) => this.runs.get(summary.id)?.journal.summary ?? summary);
  }

  private async carryOut(
    context: Context,
    launch: Launch,
    started: (run: Run) => void,
  ): Promise<void> {
    const { python, history } = context;
    // The clerk is forked while the code is imported. A failure shows when it is first asked.
    if (python.forks) python.clerk.get().catch(() => undefined);
    const { location } = launch.spec;
    const { host } = await this.project.importCode(context, location, { forRun: true });
    let run: Run;
    try {
      const prepared = await prepare(host.worker, launch.spec, launch.pinnedConfig);
      run = await this.start(host, history, prepared, launch);
    } catch (error) {
      await dismiss(python, host.worker);
      void python.prepare(host.libraries);
      throw error;
    }
    const { id } = run.journal.summary;
    this.runs.set(id, run);
    for (const observer of this.observers) observer(run, launch, context);
    const retried = this.retries.follow(run, launch, context);
    started(run);

    await run.over;
    this.admission.review();
    void python.prepare(host.libraries);
    if (!run.journal.storeFailure) this.runs.delete(id);
    await Promise.all([run.releaseWorkers(), retried]);
  }

  private async start(
    host: Host,
    history: History,
    prepared: Prepared,
    launch: Launch,
  ): Promise<Run> {
    const { python, worker } = host;
    const { plan, target, whole } = prepared;
    const { debug, taken, buildInputs } = launch;
    const parent = launch.parent?.run ?? taken?.parent;
    const reused = launch.parent
      ? reusedFrom(history, launch.parent, prepared)
      : (taken?.reused ?? []);
    const schedule = new Schedule(plan.steps, { eager: plan.executor.eager, reused });
    const firstEvents = schedule.begin();
    if (firstEvents.length === 0) {
      throw refusal(
        "No step is left to run: each has succeeded or was skipped. Run it again whole.",
      );
    }

    const id = taken?.id ?? (randomUUID() as RunId);
    const needsForks = !whole && plan.steps.length > 1;
    const fork = await chooseForkPoint(host, needsForks);
    const record: RunRecord = { ...newRecord(id, prepared, parent), fork, reused };
    Object.assign(record.tags, launch.tags);
    record.notices.unshift(...(launch.notices ?? []));
    const queue = taken || debug ? undefined : record.tags[runQueueTag];
    if (queue) {
      if (buildInputs) await awaitInputs(buildInputs, new AbortController().signal);
      return sendToQueue({ host, history, record, plan, firstEvents, queue }, this.project.emit);
    }

    history.prune();
    history.runs.insert(record);
    const journal = new Journal(history, record, schedule, this.project.emit);
    const dagsterRun = new DagsterRun(python, id, target.job);
    try {
      const steps = reused.length > 0 ? schedule.remaining() : undefined;
      const lineage = parent && { run: parent, steps, known: schedule.known() };
      await worker.call("createRun", { id, tags: record.tags, parent: lineage });
    } catch (thrown) {
      const error = errorOf(thrown);
      await dagsterRun.end({ state: "failed", error });
      journal.setState("failed", error);
      throw refusal(`Dagster could not record the run in ${python.instance}. ${error.message}`);
    }

    const workers = new StepWorkers(host, {
      id,
      recipe: plan.recipe,
      record,
      forkHost: fork.point === "code" && needsForks,
      startMethod: whole ? null : plan.executor.startMethod,
    });
    const { reaper } = python;
    const { pools, admission } = this;
    const opening = { host, record, plan, dagsterRun, workers, admission, buildInputs };
    return new LocalRun(
      { journal, dagsterRun, plan, whole, workers, reaper, pools, debug },
      (waiter) => open(opening, waiter),
      firstEvents,
    );
  }
}

function reusedFrom(
  history: History,
  { run, from }: NonNullable<Launch["parent"]>,
  { plan }: Prepared,
): ReusedStep[] {
  const parent = history.runs.find(run);
  if (!parent) throw refusal("That run belongs to another Dagster instance than this one.");
  if (from.kind === "start") return [];
  if (!parent.resumable || plan.executor.inMemory) {
    throw refusal("That run kept its outputs in memory, so it can only be run again whole.");
  }
  const succeeded = [
    ...parent.reused.filter(({ state }) => state === "succeeded"),
    ...successesIn(run, history.runs.stateEvents(run)),
  ];
  const redo = from.kind === "step" ? from.step : undefined;
  const known = [...history.runs.steps(run).keys(), ...parent.reused.map(({ step }) => step)];
  if (redo && !known.includes(redo)) throw refusal(`That run has no step "${redo}".`, redo, known);
  return reusableSteps(plan.steps, { run, succeeded }, redo);
}
