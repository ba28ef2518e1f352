/** Shows the latest backfill in the status bar while it runs, waits to be resumed, or has just failed. */
import * as vscode from "vscode";
import { notableBackfill } from "../../app/runs/find.ts";
import {
  describeProgress,
  describeTimeLeft,
  isActive,
  totalRuns,
  type BackfillSummary,
} from "../../common/model/backfill.ts";
import type { Services } from "../services.ts";
import { clickTo } from "../workbench/invoke.ts";
import { StatusItem, type Status } from "../workbench/status-item.ts";

export function registerBackfillStatus({ projects }: Services): vscode.Disposable {
  const item = new StatusItem("backfill", "Daglens Backfill");
  const byRoot = new Map<string, BackfillSummary | undefined>();
  return vscode.Disposable.from(
    item,
    projects.onStatusesChanged(async (project) => {
      byRoot.set(
        project.root,
        await project.read((runner) => notableBackfill(runner, project.runs[0])),
      );
      const backfill = [...byRoot.values()].find((each) => each);
      item.draw(backfill && statusOf(backfill));
    }),
  );
}

function statusOf(backfill: BackfillSummary): Status {
  const { id, title, spec, state, runs, millisecondsLeft } = backfill;
  const { location, selection } = spec;
  const count = `${runs.succeeded ?? 0}/${totalRuns(backfill)}`;
  const link = {
    tooltip: `${title}: ${describeProgress(backfill)}`,
    command: clickTo("daglens.showPartitions", { location, selection, backfill: id }),
  };
  if (isActive(backfill)) {
    const left = millisecondsLeft === undefined ? "" : `, ${describeTimeLeft(millisecondsLeft)}`;
    return { ...link, icon: "loading~spin", text: `Backfill ${count}${left}` };
  }
  return state === "failed"
    ? { ...link, icon: "error", text: `Backfill failed, ${count} succeeded`, background: "error" }
    : { ...link, icon: "debug-pause", text: `Backfill interrupted at ${count}` };
}
