/** The schedules and sensors of the workspace's projects, as their runners last described them. */
import * as vscode from "vscode";
import type { ProjectState } from "../../app/connection/project-state.ts";
import type { TriggerStatus } from "../../common/model/trigger.ts";
import type { Analysis } from "../analysis/analysis.ts";
import { Owner } from "../workbench/owner.ts";
import type { Projects } from "./projects.ts";

// The next tick of a schedule that is off moves on with no news from any runner.
const redrawMs = 60_000;

export class Triggers extends Owner {
  private readonly changed = this.own(new vscode.EventEmitter<TriggerStatus[]>());
  readonly onChanged = this.changed.event;

  private readonly byRoot = new Map<string, TriggerStatus[]>();

  constructor(analysis: Analysis, projects: Projects) {
    super();
    this.own(this.onChanged((statuses) => analysis.sendTriggers(statuses)));
    this.own(projects.onTriggersChanged((project) => this.read(project)));
    this.own(
      projects.onHistoryRead(async (project) => {
        await project.read((runner) => runner.attend());
        await this.read(project);
      }),
    );
    const timer = setInterval(() => {
      const hasSchedules = analysis.locations?.some(({ graph }) => graph.schedules.length > 0);
      if (hasSchedules) analysis.sendTriggers(this.statuses);
    }, redrawMs);
    this.own({ dispose: () => clearInterval(timer) });
  }

  /** A trigger that is not among these is off. */
  get statuses(): TriggerStatus[] {
    return [...this.byRoot.values()].flat();
  }

  private async read(project: ProjectState): Promise<void> {
    this.byRoot.set(project.root, (await project.read((runner) => runner.triggers())) ?? []);
    this.changed.fire(this.statuses);
  }
}
