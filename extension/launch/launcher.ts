/** Turns a click into a run: fills in what was last used, and deals with a refusal. */
import * as vscode from "vscode";
import { keepForComparison } from "../../app/compare/launch.ts";
import { defaultPartition, withDefaults, type Known } from "../../app/launch/defaults.ts";
import { rememberChoices } from "../../app/launch/memory.ts";
import { withOutdatedUpstream } from "../../app/launch/outdated-upstream.ts";
import { remedyFor, type Remedy } from "../../app/launch/remedy.ts";
import { renamedSpec } from "../../app/launch/renaming.ts";
import { cancelWithBackfill } from "../../app/runs/cancel.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import { describePlan, type RerunPlan } from "../../common/model/rerun.ts";
import { isOver, type PartitionChoice, type RunId, type RunSpec } from "../../common/model/run.ts";
import type { RunAddress } from "../../common/protocol/commands.ts";
import type { ComparisonPage } from "../../common/protocol/comparisons.ts";
import type { StartingLaunch } from "../../common/protocol/language-server.ts";
import { refusedOutcome, type Outcome, type Problem } from "../../common/protocol/problem.ts";
import { describeRefusal } from "../../common/protocol/refusals.ts";
import type { ReexecuteFrom, RunnerCalls } from "../../common/protocol/runner.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import type { Analysis } from "../analysis/analysis.ts";
import type { Projects } from "../projects/projects.ts";
import { invoke } from "../workbench/invoke.ts";
import { notify, showProblem, wayOut, type WayOut } from "../workbench/messages.ts";
import { Owner } from "../workbench/owner.ts";
import { onEdited } from "../workbench/saving.ts";
import { debugging } from "./debugpy.ts";
import { migrateChoices } from "./earlier-choices.ts";

export interface Launch {
  spec: RunSpec;
  debug: boolean;
  compare?: boolean;
  outdated?: boolean;
  /** The config came from the partition, so it must not be used for another one. */
  forgetConfig?: boolean;
}

export class Launcher extends Owner {
  private readonly startingChanged = this.own(new vscode.EventEmitter<void>());
  readonly onStartingChanged = this.startingChanged.event;

  private readonly launched = this.own(new vscode.EventEmitter<{ run: RunId; spec: RunSpec }>());
  readonly onLaunched = this.launched.event;

  private readonly comparing = this.own(new vscode.EventEmitter<ComparisonPage>());
  readonly onComparing = this.comparing.event;

  private readonly analysis: Analysis;
  private readonly projects: Projects;
  private readonly state: vscode.Memento;
  /** Requests that have no result yet. A second, impatient click joins the first. */
  private readonly starting = new Map<
    string,
    { result: Promise<Outcome<RunId>>; spec?: RunSpec }
  >();
  /** A click that follows an edit is about other code, and joins none that came before. */
  private edits = 0;

  constructor(analysis: Analysis, projects: Projects, state: vscode.Memento) {
    super();
    this.analysis = analysis;
    this.projects = projects;
    this.state = state;
    this.own(
      analysis.onChanged((all) =>
        migrateChoices(
          state,
          all.map(({ location }) => location),
        ),
      ),
    );
    this.own(
      analysis.onRenamed((rename) => {
        const last = state.get<Launch>("lastLaunch");
        if (last)
          void state.update("lastLaunch", { ...last, spec: renamedSpec(last.spec, rename) });
      }),
    );
    this.own(projects.onImportingChanged(() => this.startingChanged.fire()));
    this.own(this.onStartingChanged(() => analysis.sendStarting(this.startingLaunches())));
    this.own(onEdited(() => this.edits++));
  }

  get isStarting(): boolean {
    return this.starting.size > 0;
  }

  /** Completes the spec, and tells the user if it cannot run. */
  async launch(
    wanted: RunSpec,
    { debug = false, compare = false, outdated = false } = {},
  ): Promise<Outcome<RunId>> {
    const spec = withDefaults(this.knownOf(wanted), wanted);
    const outcome = await this.submit({ spec, debug, compare, outdated });
    if (!outcome.ok) await explain(spec, outcome.problem, wanted);
    return outcome;
  }

  launchOutdated(wanted: RunSpec, withUpstream = false): Promise<Outcome<RunId>> {
    const known = this.knownOf(wanted);
    // The partition and the config are those of the assets that were clicked.
    const spec = withUpstream ? withOutdatedUpstream(known, withDefaults(known, wanted)) : wanted;
    return this.launch(spec, { outdated: true });
  }

  /** Launches exactly this, and leaves a problem for the caller to show. */
  async submit(launch: Launch): Promise<Outcome<RunId>> {
    const { spec, debug } = launch;
    const requestedAt = Date.now();
    // Kept even if it is then refused, so that one key tries it again after a repair.
    void this.state.update("lastLaunch", launch);
    const outcome = await this.once(launch, () =>
      this.projects.withCode(spec.location, (runner, { runtime }) =>
        this.comparedIfAsked(runner, runtime, launch, () =>
          launch.outdated
            ? runner.launchOutdated({ runtime, spec, requestedAt }).then(runOrNothing)
            : runner.launch({ runtime, spec, requestedAt, debug: debug ? debugging() : undefined }),
        ),
      ),
    );
    if (outcome.ok) {
      rememberChoices(launch.forgetConfig ? { ...spec, config: undefined } : spec);
      this.launched.fire({ run: outcome.value, spec });
    }
    return outcome;
  }

  async repeat(): Promise<void> {
    const last = this.state.get<Launch>("lastLaunch");
    if (!last) return vscode.commands.executeCommand("daglens.materialize");
    const outcome = await this.submit(last);
    if (!outcome.ok) await explain(last.spec, outcome.problem);
  }

  async reexecute(
    { root, run }: RunAddress,
    from: ReexecuteFrom,
    { debug = false } = {},
  ): Promise<RunId | undefined> {
    const requestedAt = Date.now();
    const outcome = await this.once({ run, from, debug }, () =>
      this.projects.at(root).withSession(async ({ calls: history }) => {
        const location = (await history.run(run))?.spec.location;
        if (!location) return refusedOutcome("unknown-run", { id: run });
        return this.projects.withCode(location, (runner, { runtime }) =>
          runner.reexecute({
            runtime,
            run,
            from,
            requestedAt,
            debug: debug ? debugging() : undefined,
          }),
        );
      }),
    );
    if (outcome.ok) return outcome.value;
    showProblem(root, outcome.problem);
    return undefined;
  }

  async cancel({ root, run }: RunAddress): Promise<void> {
    await this.projects.at(root).perform((runner) => runner.cancel(run));
  }

  async cancelAll(): Promise<void> {
    const active = this.projects.runs.filter(({ run }) => !isOver(run.state));
    if (active.length === 0) notify("info", "No run is in progress.");
    const canceling = active.map(({ root, run }) =>
      this.projects.at(root).perform((runner) => cancelWithBackfill(runner, run)),
    );
    await Promise.all(canceling);
  }

  async load(location: CodeLocation): Promise<void> {
    const outcome = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Loading Dagster definitions" },
      () => this.projects.withCode(location, (runner, site) => runner.load(site)),
    );
    if (!outcome.ok) showProblem(location.root, outcome.problem);
  }

  lastPartition(spec: RunSpec): PartitionChoice {
    return defaultPartition(this.knownOf(spec), spec);
  }

  private async comparedIfAsked(
    runner: RunnerCalls,
    runtime: Runtime,
    { spec, compare }: Launch,
    start: () => Promise<Outcome<RunId>>,
  ): Promise<Outcome<RunId>> {
    if (!compare) return start();
    const kept = await keepForComparison(runner, { runtime, spec });
    if (!kept.ok) return kept;
    const outcome = await start();
    const run = outcome.ok ? outcome.value : undefined;
    await kept.value.compareAfter(run);
    if (run)
      this.comparing.fire({ kind: "comparison", root: spec.location.root, id: kept.value.id, run });
    return outcome;
  }

  private startingLaunches(): StartingLaunch[] {
    return [...this.starting.values()].flatMap(({ spec }) => {
      if (!spec) return [];
      const { location, selection } = spec;
      const isImporting = this.projects.at(location.root).importing.has(locationId(location));
      return { location, selection, phase: isImporting ? "importing" : "starting" };
    });
  }

  private knownOf({ location }: RunSpec): Known {
    return {
      graph: this.analysis.graph(location),
      statuses: this.projects.at(location.root).statuses,
    };
  }

  private once(
    request: { spec?: RunSpec; debug: boolean; run?: RunId; from?: ReexecuteFrom },
    start: () => Promise<Outcome<RunId>>,
  ): Promise<Outcome<RunId>> {
    const id = JSON.stringify([request, this.edits]);
    const result =
      this.starting.get(id)?.result ??
      start().finally(() => {
        this.starting.delete(id);
        this.startingChanged.fire();
      });
    this.starting.set(id, { result, spec: request.spec });
    this.startingChanged.fire();
    return result;
  }
}

function runOrNothing(outcome: Outcome<{ plan: RerunPlan; run?: RunId }>): Outcome<RunId> {
  if (!outcome.ok) return outcome;
  const { plan, run } = outcome.value;
  if (run) return { ok: true, value: run };
  return refusedOutcome("nothing-outdated", {
    plan: [`${describePlan(plan)}.`, ...plan.notices].join(" "),
  });
}

/** `wanted` is the spec before what was last used went into it. */
async function explain(spec: RunSpec, problem: Problem, wanted = spec): Promise<void> {
  const { location, selection } = spec;
  if (problem.kind === "refused" && problem.code === "nothing-outdated")
    return notify("info", describeRefusal(problem));
  const remedy = remedyFor(problem);
  // The form brings remembered config up to date with the code.
  const hasAged = remedy === "correct-config" && spec.config !== wanted.config;
  if (remedy === "fill-in-config" || hasAged) return invoke("daglens.launchForm", wanted);
  const buttons: Partial<Record<Remedy, WayOut>> = {
    "correct-config": wayOut("Edit Config", "daglens.launchForm", spec),
    backfill: wayOut("Backfill…", "daglens.backfill", { location, selection }),
    "add-partition": wayOut("Add a Partition…", "daglens.launchPartition", spec),
    "choose-partition": wayOut("Pick a Partition", "daglens.launchPartition", spec),
  };
  const button = remedy && buttons[remedy];
  showProblem(location.root, problem, ...(button ? [button] : []));
}
