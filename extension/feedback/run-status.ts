/** Shows the run in progress, or else how the last one ended. */
import * as vscode from "vscode";
import { runAppearance } from "../../common/model/appearance.ts";
import { isOver } from "../../common/model/run.ts";
import type { Services } from "../services.ts";
import { iconName } from "../workbench/icons.ts";
import { clickTo } from "../workbench/invoke.ts";
import { paced } from "../workbench/paced.ts";
import { StatusItem, type Status } from "../workbench/status-item.ts";
import { describeProgress } from "./progress.ts";

const maxTitleLength = 40;

export function registerRunStatus(services: Services): vscode.Disposable {
  const { analysis, projects, launcher } = services;
  const item = new StatusItem("run", "Daglens");
  const draw = paced(() => item.draw(statusOf(services)));
  return vscode.Disposable.from(
    item,
    analysis.onChanged(draw),
    projects.onHistoryRead(draw),
    projects.onRunChanged(draw),
    launcher.onStartingChanged(draw),
  );
}

function statusOf({ analysis, projects, launcher }: Services): Status | undefined {
  if (!analysis.locations?.length) return undefined;
  if (!vscode.workspace.isTrusted) {
    const tooltip = "Trust this folder to run its code.";
    return { icon: "shield", text: "Running is off", tooltip, command: "workbench.trust.manage" };
  }
  if (launcher.isStarting) {
    const tooltip = "Daglens is loading the definitions.";
    const text = projects.all.some(({ importing }) => importing.size > 0)
      ? "Importing…"
      : "Starting…";
    return { icon: "loading~spin", text, tooltip, command: "daglens.showLog" };
  }

  const { runs } = projects;
  const active = runs.filter(({ run }) => !isOver(run.state));
  const shown = active[0] ?? runs[0];
  if (!shown) {
    const tooltip = "Show lineage";
    return { icon: "type-hierarchy-sub", text: "Daglens", tooltip, command: "daglens.showLineage" };
  }

  const { root, run } = shown;
  const title =
    run.title.length > maxTitleLength ? `${run.title.slice(0, maxTitleLength)}…` : run.title;
  const others = active.length > 1 && `and ${active.length - 1} more`;
  return {
    icon: iconName(runAppearance(run)),
    text: [title, run.partition, describeProgress(run), others].filter(Boolean).join(" "),
    tooltip: "Show this run",
    command: clickTo("daglens.showRun", { root, run: run.id }),
    background: run.state === "failed" ? "error" : run.failedChecks > 0 ? "warning" : undefined,
  };
}
