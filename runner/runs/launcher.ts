/** Starts runs and re-executions, and knows which runs are live. */
import { randomUUID } from "node:crypto";
import { stateNotices } from "../../common/model/component-state.ts";
import { runQueueTag } from "../../common/model/remote.ts";
import { isOver, type RunDetails, type RunId, type RunSummary } from "../../common/model/run.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import { errorOf } from "../outcomes.ts";
import { withMissingState, type CurrentCode } from "../project/current-code.ts";
import type { Context, Project } from "../project/project.ts";
import type { Capture } from "../provenance/capture.ts";
import { chooseForkPoint } from "../python/fork-point.ts";
import { reusableSteps, successesIn } from "../scheduler/reuse.ts";
import { StepScheduler, type ReusedStep } from "../scheduler/step-scheduler.ts";
import type { History } from "../store/history.ts";
import type { RunRecord } from "../store/run-table.ts";
import { Admission } from "./admission.ts";
import { DagsterRun } from "./dagster-run.ts";
import { Gate } from "./gate.ts";
import { Journal } from "./journal.ts";
import type { Launch, LaunchedCode, Narrow } from "./launch.ts";
import { awaitInputs, open } from "./opening.ts";
import { prepare, type Prepared } from "./prepare.ts";
import { sendToQueue } from "./queued-run.ts";
import { newRecord } from "./record.ts";
import { Retries } from "./retries.ts";
import { LocalRun, type Run } from "./run.ts";
import { StepWorkers } from "./step-workers.ts";

export type RunObserver = (run: Run, launch: Launch, context: Context, code: LaunchedCode) => void;

export class Launcher {
  /** Also holds each run whose end could not be stored, so that clients learn why. */
  private readonly runs = new Map<RunId, Run>();
  private readonly observers: RunObserver[] = [];
  private readonly admission = new Admission();
  private readonly retries = new Retries((launch) => this.launch(launch));
  private readonly project: Project;
  private readonly keepAlive: () => () => void;

  constructor(project: Project, keepAlive: () => () => void) {
    this.project = project;
    this.keepAlive = keepAlive;
  }

  /** Returns once the run exists. */
  launch(launch: Launch): Promise<Run>;
  launch(launch: Launch, narrow: Narrow): Promise<Run | undefined>;
  launch(launch: Launch, narrow?: Narrow): Promise<Run | undefined> {
    // The debugger must be there before any thread is, and a fork would lose its own.
    const runtime: Runtime = launch.debug ? { ...launch.runtime, fork: "off" } : launch.runtime;
    const requestedAt = Date.now();
    const release = this.keepAlive();
    return new Promise<Run | undefined>((started, refused) => {
      this.project
        .withPython(runtime, (context) =>
          this.carryOut(context, { requestedAt, ...launch }, started, narrow),
        )
        .catch(refused)
        .finally(release);
    });
  }

  /** The observer is given each run as it starts, whoever launched it. */
  observe(observer: RunObserver): void {
    this.observers.push(observer);
  }

  active(history: History): RunSummary[] {
    const journals = [...this.runs.values()].map(({ journal }) => journal);
    return journals
      .filter((each) => each.history === history && !isOver(each.summary.state))
      .map(({ summary }) => summary);
  }

  live(history: History, id: RunId): Run | undefined {
    const run = this.runs.get(id);
    return run?.journal.history === history ? run : undefined;
  }

  details(history: History, id: RunId): RunDetails | undefined {
    const live = this.live(history, id);
    if (live) return live.journal.details;
    const record = history.runs.find(id);
    if (!record) return undefined;
    const { reused, ...details } = record;
    return { ...details, steps: [...history.runs.steps(id).values()] };
  }

  async retryOf(history: History, id: RunId): Promise<RunId | undefined> {
    await this.retries.settled(id);
    return this.details(history, id)?.retriedAs;
  }

  summaries(history: History, limit: number, before?: RunId): RunSummary[] {
    const stored = history.runs.page(limit, before);
    return stored.map((summary) => this.runs.get(summary.id)?.journal.summary ?? summary);
  }

  private async carryOut(
    context: Context,
    launch: Launch,
    started: (run?: Run) => void,
    narrow?: Narrow,
  ): Promise<void> {
    const { python } = context;
    // The clerk starts while the code is imported. A failure shows when it is first asked.
    python.clerk.get().catch(() => undefined);
    const { location, selection } = launch.spec;
    const capture = this.project.provenance.capture(location);
    const loaded = await this.project.loadCode(context, location, "exact", selection);
    const { codeImport } = loaded;
    let run: Run;
    try {
      if (narrow) {
        const changes = await narrow({
          definitions: codeImport.worker,
          graph: await loaded.graph,
          context,
        });
        if (!changes) {
          started();
          return await loaded.giveBack();
        }
        launch = { ...launch, ...changes };
      }
      const prepared = await prepare(codeImport.worker, launch.spec, launch.pinnedConfig);
      run = await this.start({ ...loaded, capture }, context, prepared, launch);
    } catch (error) {
      await python.reaper.dismiss(codeImport.worker);
      void python.prepare(codeImport.libraries);
      throw withMissingState(error, loaded);
    }
    const { id } = run.journal.summary;
    this.runs.set(id, run);
    for (const observer of this.observers)
      observer(run, launch, context, { capture, kept: loaded.kept });
    const retried = this.retries.follow(run, launch, context);
    started(run);

    await run.over;
    this.admission.review();
    void python.prepare(codeImport.libraries);
    if (!run.journal.storeFailure) this.runs.delete(id);
    await Promise.all([run.releaseWorkers(), retried, loaded.graph.catch(console.error)]);
  }

  private async start(
    { codeImport, importTime, states, graph, capture }: CurrentCode & { capture: Capture },
    { history, emit, pools }: Context,
    prepared: Prepared,
    launch: Launch,
  ): Promise<Run> {
    const { python, worker } = codeImport;
    const { plan, target, whole } = prepared;
    const { debug, taken, buildInputs, outdated } = launch;
    const parent = launch.parent?.run ?? taken?.parent;
    const reused = launch.parent
      ? reusedFrom(history, launch.parent, prepared)
      : (taken?.reused ?? []);
    const tags = { ...plan.tags, ...prepared.spec.tags, ...launch.tags };
    const queue = taken || debug ? undefined : tags[runQueueTag];
    const gate = outdated && new Gate(history, outdated, prepared);
    const scheduler = new StepScheduler(gate?.steps ?? plan.steps, {
      eager: plan.executor.eager,
      reused,
    });
    const firstEvents = scheduler.begin();
    if (firstEvents.length === 0) {
      throw refusal("no-step-left");
    }

    const id = taken?.id ?? (randomUUID() as RunId);
    const hasSeveral = !whole && plan.steps.length > 1;
    const fork = await chooseForkPoint(codeImport, hasSeveral);
    const record: RunRecord = {
      ...newRecord(id, prepared, parent),
      fork,
      reused,
      importTime,
      tags,
      rerun: outdated?.plan,
    };
    record.summary.startedAt = Math.min(record.summary.startedAt, launch.requestedAt ?? Infinity);
    record.notices.unshift(...(launch.notices ?? []));
    record.notices.push(...stateNotices(states, Date.now()));
    const witness = await this.project.provenance.witness({
      ...prepared,
      history,
      capture,
      graph,
      reused: reused.map(({ step }) => step),
    });
    if (queue) {
      if (buildInputs) await awaitInputs(buildInputs, new AbortController().signal);
      return sendToQueue({ codeImport, witness, record, firstEvents, queue }, emit);
    }

    history.prune();
    history.runs.insert(record);
    const journal = new Journal(witness, record, scheduler, emit);
    const dagsterRun = new DagsterRun(python, id, target.job);
    try {
      const steps = reused.length > 0 ? scheduler.remaining() : undefined;
      const lineage = parent && { run: parent, steps, known: scheduler.known() };
      await worker.call("createRun", {
        id,
        tags: record.tags,
        parent: lineage,
        conditional: gate?.conditional,
      });
    } catch (thrown) {
      const error = errorOf(thrown);
      await dagsterRun.end({ state: "failed", error });
      journal.setState("failed", error);
      throw refusal("run-not-recorded", { instance: python.instance, cause: error.message });
    }

    const workers = new StepWorkers(codeImport, {
      id,
      recipe: plan.recipe,
      record,
      isShared: fork.point === "code" && hasSeveral,
      startMethod: whole ? null : plan.executor.startMethod,
    });
    const { reaper } = python;
    const { admission } = this;
    const opening = { codeImport, record, plan, dagsterRun, workers, admission, buildInputs };
    return new LocalRun(
      { journal, dagsterRun, plan, whole, workers, reaper, pools, debug, gate },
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
  if (!parent) throw refusal("unknown-run", { id: run });
  if (from.kind === "start") return [];
  if (!parent.resumable || plan.executor.inMemory) {
    throw refusal("outputs-in-memory");
  }
  const succeeded = [
    ...parent.reused.filter(({ state }) => state === "succeeded"),
    ...successesIn(run, history.runs.stateEvents(run)),
  ];
  const redo = from.kind === "step" ? from.step : undefined;
  const known = [...history.runs.steps(run).keys(), ...parent.reused.map(({ step }) => step)];
  if (redo && !known.includes(redo))
    throw refusal("unknown-step", { step: redo }, { given: redo, choices: known });
  return reusableSteps(plan.steps, { run, succeeded }, redo);
}
