/** Shows the latest backfill in the status bar while it runs, or while it waits to be resumed. */
import * as vscode from "vscode";
import {
  describeProgress,
  describeTimeLeft,
  isActive,
  totalRuns,
  type BackfillSummary,
} from "../../common/model/backfill.ts";
import type { Project } from "../projects/project.ts";
import type { Services } from "../services.ts";
import { clickTo } from "../workbench/invoke.ts";
import { Owner } from "../workbench/owner.ts";

const recentBackfills = 5;

export class BackfillStatus extends Owner {
  private readonly item = this.own(
    vscode.window.createStatusBarItem("backfill", vscode.StatusBarAlignment.Left),
  );
  private readonly byRoot = new Map<string, BackfillSummary | undefined>();

  constructor({ projects }: Services) {
    super();
    this.item.name = "Daglens Backfill";
    this.own(projects.onStatusesChanged((project) => void this.refresh(project)));
  }

  private async refresh(project: Project): Promise<void> {
    const recent =
      (await project.read((runner) => runner.backfills({ limit: recentBackfills }))) ?? [];
    const [latest] = recent;
    this.byRoot.set(
      project.root,
      recent.find(isActive) ?? (latest?.state === "interrupted" ? latest : undefined),
    );
    this.draw([...this.byRoot.values()].find((backfill) => backfill));
  }

  private draw(backfill: BackfillSummary | undefined): void {
    if (!backfill) return this.item.hide();
    const { id, title, spec, runs, millisecondsLeft } = backfill;
    const count = `${runs.succeeded ?? 0}/${totalRuns(backfill)}`;
    const left = millisecondsLeft === undefined ? "" : `, ${describeTimeLeft(millisecondsLeft)}`;
    this.item.text = isActive(backfill)
      ? `$(sync~spin) Backfill ${count}${left}`
      : `$(debug-pause) Backfill interrupted at ${count}`;
    this.item.tooltip = `${title}: ${describeProgress(backfill)}`;
    this.item.command = clickTo("daglens.showPartitions", {
      location: spec.location,
      selection: spec.selection,
      backfill: id,
    });
    this.item.show();
  }
}
