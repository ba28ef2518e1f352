/**
 * The workspace's projects. A repository may hold dozens, so a runner starts only for one that is
 * looked at. This also passes history on to the language server, for lenses and hovers.
 */
import * as vscode from "vscode";
import type { Surroundings } from "../../app/connection/lasting-session.ts";
import {
  ProjectState,
  type ProjectListener,
  type RunChange,
} from "../../app/connection/project-state.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { RunSummary } from "../../common/model/run.ts";
import { isInside } from "../../common/project/paths.ts";
import { refusedOutcome, type Outcome, type Problem } from "../../common/protocol/problem.ts";
import type { RunnerCalls } from "../../common/protocol/runner.ts";
import type { Runtime, Site } from "../../common/protocol/runtime.ts";
import type { Analysis } from "../analysis/analysis.ts";
import { pathOf } from "../workbench/files.ts";
import { Owner } from "../workbench/owner.ts";
import { saveProject } from "../workbench/saving.ts";
import { setting } from "../workbench/settings.ts";
import { afterInstallations } from "./installations.ts";
import { onPythonSelected } from "./python-extension.ts";
import { resolveRuntime } from "./runtime.ts";
import { windowSurroundings } from "./surroundings.ts";

export class Projects extends Owner {
  private readonly historyRead = this.own(new vscode.EventEmitter<ProjectState>());
  readonly onHistoryRead = this.historyRead.event;

  private readonly statusesChanged = this.own(new vscode.EventEmitter<ProjectState>());
  readonly onStatusesChanged = this.statusesChanged.event;

  private readonly triggersChanged = this.own(new vscode.EventEmitter<ProjectState>());
  readonly onTriggersChanged = this.triggersChanged.event;

  private readonly runChanged = this.own(new vscode.EventEmitter<RunChange>());
  readonly onRunChanged = this.runChanged.event;

  private readonly importingChanged = this.own(new vscode.EventEmitter<void>());
  readonly onImportingChanged = this.importingChanged.event;

  private readonly imported = this.own(
    new vscode.EventEmitter<{ location: CodeLocation; problem?: Problem }>(),
  );
  /** A call that imports a location's code has ended. */
  readonly onImported = this.imported.event;

  private readonly environmentChanged = this.own(new vscode.EventEmitter<void>());
  /** The interpreter, a setting or a `.env` file has changed. */
  readonly onEnvironmentChanged = this.environmentChanged.event;

  private readonly analysis: Analysis;
  private readonly surroundings: Surroundings;
  private readonly listener: ProjectListener;
  private readonly byRoot = new Map<string, ProjectState>();
  /** By id, the locations whose snapshot was fetched, and whose Python was warmed. */
  private readonly awake = new Map<string, CodeLocation>();

  constructor(analysis: Analysis, dist: vscode.Uri, log: vscode.LogOutputChannel) {
    super();
    this.analysis = analysis;
    this.surroundings = windowSurroundings(dist, log);
    this.listener = {
      historyRead: (project) => this.historyRead.fire(project),
      statusesChanged: (project) => {
        analysis.sendStatuses(project.root, project.statuses);
        this.statusesChanged.fire(project);
      },
      triggersChanged: (project) => this.triggersChanged.fire(project),
      importingChanged: () => this.importingChanged.fire(),
      runChanged: (change) => this.runChanged.fire(change),
      snapshotChanged: (news) => analysis.sendSnapshot(news),
    };

    const wake = (): void => this.wakeLocationsInView();
    this.own(analysis.onChanged(wake));
    this.own(
      this.onHistoryRead(({ root }) => {
        // This may be a new runner, with a cold Python, or other history, with other snapshots.
        for (const [id, location] of this.awake) if (location.root === root) this.awake.delete(id);
        wake();
      }),
    );
    this.own(vscode.window.onDidChangeVisibleTextEditors(wake));
    const wakeAnew = (): void => {
      for (const project of this.all) void project.followEnvironment();
      this.environmentChanged.fire();
      this.awake.clear();
      wake();
    };
    const dotenv = this.own(vscode.workspace.createFileSystemWatcher("**/.env"));
    for (const onEdit of [dotenv.onDidChange, dotenv.onDidCreate, dotenv.onDidDelete])
      this.own(onEdit(wakeAnew));
    this.own(onPythonSelected(wakeAnew));
    this.own(
      vscode.workspace.onDidChangeConfiguration((change) => {
        if (change.affectsConfiguration("daglens")) wakeAnew();
      }),
    );

    this.own(
      analysis.onKeysChanged(({ location, keys }) =>
        this.at(location.root).setCodeKeys(location, keys),
      ),
    );
    // The runner reads the config files that assets were built with, but only when it is asked.
    const refresh = (): void => {
      for (const project of this.all) if (project.isConnected) void project.refreshStatuses();
    };
    const configs = this.own(vscode.workspace.createFileSystemWatcher("**/*.{yaml,yml}"));
    // Git replaces a file by deleting it and making another.
    for (const onSaved of [configs.onDidChange, configs.onDidCreate]) this.own(onSaved(refresh));
  }

  get all(): ProjectState[] {
    return [...this.byRoot.values()];
  }

  /** Those of every project, newest first. */
  get runs(): { root: string; run: RunSummary }[] {
    return this.all
      .flatMap(({ root, runs }) => runs.map((run) => ({ root, run })))
      .sort((a, b) => b.run.startedAt - a.run.startedAt);
  }

  at(root: string): ProjectState {
    const project =
      this.byRoot.get(root) ?? this.own(new ProjectState(root, this.surroundings, this.listener));
    this.byRoot.set(root, project);
    return project;
  }

  /** Saves, then makes a call that imports the user's code. Only their action may lead here. */
  async withCode<Value>(
    location: CodeLocation,
    call: (runner: RunnerCalls, site: Site) => Promise<Outcome<Value>>,
    { saves = true } = {},
  ): Promise<Outcome<Value>> {
    await afterInstallations(location.root);
    const outcome = await this.at(location.root).withSession<Value>(async ({ calls: runner }) => {
      const unsaved = saves ? await saveProject(location.root) : undefined;
      if (unsaved !== undefined) return refusedOutcome("file-not-saved", { file: unsaved });
      const runtime = await this.runtimeOf(location);
      return runtime.ok ? call(runner, { runtime: runtime.value, location }) : runtime;
    });
    this.imported.fire({ location, problem: outcome.ok ? undefined : outcome.problem });
    return outcome;
  }

  private wakeLocationsInView(): void {
    if (!vscode.workspace.isTrusted) return;
    const locations = (this.analysis.locations ?? []).map(({ location }) => location);
    const files = vscode.window.visibleTextEditors.map(({ document }) => pathOf(document.uri));
    const isOneProject = new Set(locations.map(({ root }) => root)).size === 1;
    for (const location of locations) {
      const inView =
        isOneProject ||
        this.at(location.root).isConnected ||
        files.some((file) => isInside(location.root, file));
      if (!inView || this.awake.has(locationId(location))) continue;
      this.awake.set(locationId(location), location);
      void this.wake(location);
    }
  }

  /** Problems stay quiet here. They are told when the user asks for something that they prevent. */
  private async wake(location: CodeLocation): Promise<void> {
    await this.at(location.root).read(async (runner) => {
      this.analysis.sendSnapshot({ location, ...(await runner.snapshot(location)) });
      await afterInstallations(location.root);
      const runtime = await this.runtimeOf(location);
      if (runtime.ok && setting(location.root, "warmUp"))
        await runner.warm({ runtime: runtime.value });
    });
  }

  private async runtimeOf(location: CodeLocation): Promise<Outcome<Runtime>> {
    const runtime = await resolveRuntime(location);
    if (runtime.ok && location.python === undefined) {
      this.analysis.sendInterpreter(location.root, runtime.value.python);
    }
    return runtime;
  }
}
