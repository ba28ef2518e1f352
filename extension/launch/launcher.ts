/** Turns a click into a run: fills in what was last used, and deals with a refusal. */
import * as vscode from "vscode";
import type { BackfillId } from "../../common/model/backfill.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { isOver, type PartitionChoice, type RunId, type RunSpec } from "../../common/model/run.ts";
import type { RunAddress } from "../../common/protocol/commands.ts";
import type { Outcome, Problem } from "../../common/protocol/problem.ts";
import type { ReexecuteFrom } from "../../common/protocol/runner.ts";
import type { Analysis } from "../analysis/analysis.ts";
import type { Projects } from "../projects/projects.ts";
import { invoke } from "../workbench/invoke.ts";
import { notify, showProblem, wayOut } from "../workbench/messages.ts";
import { Owner } from "../workbench/owner.ts";
import { onEdited } from "../workbench/saving.ts";
import { debugging } from "./debugpy.ts";
import type { Launch, LaunchMemory } from "./memory.ts";
import { lastAttemptedPartition, selectedAssets } from "./selection.ts";

export class Launcher extends Owner {
  private readonly startingChanged = this.own(new vscode.EventEmitter<void>());
  readonly onStartingChanged = this.startingChanged.event;

  private readonly launched = this.own(new vscode.EventEmitter<{ run: RunId; spec: RunSpec }>());
  readonly onLaunched = this.launched.event;

  private readonly analysis: Analysis;
  private readonly projects: Projects;
  private readonly memory: LaunchMemory;
  /** Requests that have no answer yet. A second, impatient click joins the first. */
  private readonly starting = new Map<string, Promise<Outcome<RunId>>>();
  /** A click that follows an edit is about other code, and joins none that came before. */
  private edits = 0;

  constructor(analysis: Analysis, projects: Projects, memory: LaunchMemory) {
    super();
    this.analysis = analysis;
    this.projects = projects;
    this.memory = memory;
    this.own(onEdited(() => this.edits++));
  }

  get isStarting(): boolean {
    return this.starting.size > 0;
  }

  /** Completes the spec, and tells the user if it cannot run. */
  async launch(wanted: RunSpec, { debug = false } = {}): Promise<Outcome<RunId>> {
    // A config file says all that its run should have, and takes no part in the memory.
    const remembered = wanted.configFiles ? undefined : this.memory.choicesFor(wanted).config;
    const spec = {
      ...wanted,
      partition: wanted.partition ?? this.lastPartition(wanted),
      config: wanted.config ?? remembered,
    };
    return this.submitOrExplain({ spec, debug });
  }

  /** Launches exactly this, and leaves a problem for the caller to show. */
  async submit(launch: Launch): Promise<Outcome<RunId>> {
    const { spec, debug } = launch;
    this.memory.rememberAttempt(launch);
    const outcome = await this.once(launch, () =>
      this.projects.withCode(spec.location, (runner, { runtime }) =>
        runner.launch({ runtime, spec, debug: debug ? debugging() : undefined }),
      ),
    );
    if (outcome.ok) {
      this.memory.rememberChoices(launch);
      this.launched.fire({ run: outcome.value, spec });
    }
    return outcome;
  }

  async repeat(): Promise<void> {
    const { last } = this.memory;
    if (last) await this.submitOrExplain(last);
    else await vscode.commands.executeCommand("daglens.materialize");
  }

  async reexecute(
    { root, run }: RunAddress,
    from: ReexecuteFrom,
    { debug = false } = {},
  ): Promise<RunId | undefined> {
    const outcome = await this.once({ run, from, debug }, () =>
      this.projects.at(root).ask(async (history) => {
        const location = (await history.run(run))?.spec.location;
        if (!location) {
          const message = "This run is not in the project's history.";
          return { ok: false, problem: { kind: "refused", message } };
        }
        return this.projects.withCode(location, (runner, { runtime }) =>
          runner.reexecute({ runtime, run, from, debug: debug ? debugging() : undefined }),
        );
      }),
    );
    if (outcome.ok) return outcome.value;
    showProblem(root, outcome.problem);
    return undefined;
  }

  async cancel({ root, run }: RunAddress): Promise<void> {
    await this.projects.at(root).order((runner) => runner.cancel(run));
  }

  async cancelAll(): Promise<void> {
    const active = this.projects.runs.filter(({ run }) => !isOver(run.state));
    if (active.length === 0) notify("info", "No run is in progress.");
    const canceling = active.map(({ root, run: { id, backfill } }) =>
      this.projects.at(root).order(async (runner) => {
        // Otherwise the backfill would start its next run.
        if (backfill !== undefined) await runner.cancelBackfill(backfill as BackfillId);
        await runner.cancel(id);
      }),
    );
    await Promise.all(canceling);
  }

  async load(location: CodeLocation): Promise<void> {
    const outcome = await vscode.window.withProgress(
      { location: vscode.ProgressLocation.Window, title: "Loading Dagster definitions" },
      () => this.projects.withCode(location, (runner, site) => runner.load(site)),
    );
    if (outcome.ok) this.analysis.tellSnapshot(location, outcome.value);
    else showProblem(location.root, outcome.problem);
  }

  lastPartition(spec: RunSpec): PartitionChoice {
    const assets = selectedAssets(spec.selection);
    if (assets.length === 0) return this.memory.choicesFor(spec).partition ?? { kind: "latest" };
    const { statuses } = this.projects.at(spec.location.root);
    const key = lastAttemptedPartition(this.analysis.graph(spec.location), statuses, assets);
    return key === undefined ? { kind: "latest" } : { kind: "key", key };
  }

  private async submitOrExplain(launch: Launch): Promise<Outcome<RunId>> {
    const outcome = await this.submit(launch);
    if (!outcome.ok) await explain(launch.spec, outcome.problem);
    return outcome;
  }

  private once(request: object, start: () => Promise<Outcome<RunId>>): Promise<Outcome<RunId>> {
    const id = JSON.stringify([request, this.edits]);
    const answer =
      this.starting.get(id) ??
      start().finally(() => {
        this.starting.delete(id);
        this.startingChanged.fire();
      });
    this.starting.set(id, answer);
    this.startingChanged.fire();
    return answer;
  }
}

async function explain(spec: RunSpec, problem: Problem): Promise<void> {
  const { root } = spec.location;
  if (problem.kind === "bad-config") {
    if (problem.errors.some(({ missing }) => missing)) await invoke("daglens.launchForm", spec);
    else showProblem(root, problem, wayOut("Edit Config", "daglens.launchForm", spec));
  } else if (problem.kind === "refused" && problem.message.includes("partitioned differently")) {
    const { location, selection } = spec;
    showProblem(root, problem, wayOut("Backfill…", "daglens.backfill", { location, selection }));
  } else if (problem.kind === "refused" && /partition/i.test(problem.message)) {
    showProblem(root, problem, wayOut("Pick a Partition", "daglens.launchPartition", spec));
  } else {
    showProblem(root, problem);
  }
}
