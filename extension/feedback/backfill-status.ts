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
import { StatusItem, type Status } from "../workbench/status-item.ts";

const recentBackfills = 5;

export function registerBackfillStatus({ projects }: Services): vscode.Disposable {
  const item = new StatusItem("backfill", "Daglens Backfill");
  const byRoot = new Map<string, BackfillSummary | undefined>();
  return vscode.Disposable.from(
    item,
    projects.onStatusesChanged(async (project) => {
      byRoot.set(project.root, await unfinishedBackfill(project));
      const backfill = [...byRoot.values()].find((each) => each);
      item.draw(backfill && statusOf(backfill));
    }),
  );
}

async function unfinishedBackfill(project: Project): Promise<BackfillSummary | undefined> {
  const recent =
    (await project.read((runner) => runner.backfills({ limit: recentBackfills }))) ?? [];
  const [latest] = recent;
  return recent.find(isActive) ?? (latest?.state === "interrupted" ? latest : undefined);
}

function statusOf(backfill: BackfillSummary): Status {
  const { id, title, spec, runs, millisecondsLeft } = backfill;
  const { location, selection } = spec;
  const count = `${runs.succeeded ?? 0}/${totalRuns(backfill)}`;
  const left = millisecondsLeft === undefined ? "" : `, ${describeTimeLeft(millisecondsLeft)}`;
  return {
    ...(isActive(backfill)
      ? { icon: "sync~spin", text: `Backfill ${count}${left}` }
      : { icon: "debug-pause", text: `Backfill interrupted at ${count}` }),
    tooltip: `${title}: ${describeProgress(backfill)}`,
    command: clickTo("daglens.showPartitions", { location, selection, backfill: id }),
  };
}
