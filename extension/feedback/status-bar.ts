/** Shows the run in progress, or else how the last one ended. */
import * as vscode from "vscode";
import { isOver } from "../../common/model/run.ts";
import type { Services } from "../services.ts";
import { clickTo } from "../workbench/invoke.ts";
import { Owner } from "../workbench/owner.ts";
import { runLook } from "./looks.ts";
import { describeProgress, withoutIcons } from "./text.ts";

interface Content {
  icon: string;
  text: string;
  tooltip: string;
  command: string | vscode.Command;
  background?: "error" | "warning";
}

const maxTitleLength = 40;

export class StatusBar extends Owner {
  private readonly item = this.own(
    vscode.window.createStatusBarItem("run", vscode.StatusBarAlignment.Left),
  );

  constructor(services: Services) {
    super();
    this.item.name = "Daglens";
    const { analysis, projects, launcher } = services;
    const draw = (): void => this.draw(services);
    this.own(analysis.onChanged(draw));
    this.own(projects.onHistoryRead(draw));
    this.own(projects.onRunChanged(draw));
    this.own(launcher.onStartingChanged(draw));
  }

  private draw(services: Services): void {
    if (!services.analysis.locations?.length) return this.item.hide();
    const { icon, text, tooltip, command, background } = content(services);
    this.item.text = `$(${icon}) ${withoutIcons(text)}`;
    this.item.accessibilityInformation = { label: `Daglens: ${text}`, role: "button" };
    this.item.tooltip = tooltip;
    this.item.command = command;
    this.item.backgroundColor =
      background && new vscode.ThemeColor(`statusBarItem.${background}Background`);
    this.item.show();
  }
}

function content({ projects, launcher }: Services): Content {
  if (!vscode.workspace.isTrusted) {
    const tooltip = "Trust this folder to run its code.";
    return { icon: "shield", text: "Running is off", tooltip, command: "workbench.trust.manage" };
  }
  if (launcher.isStarting) {
    const tooltip = "Daglens is loading the definitions.";
    return { icon: "sync~spin", text: "Starting…", tooltip, command: "daglens.showLog" };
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
    icon: runLook(run).icon,
    text: [title, run.partition, describeProgress(run), others].filter(Boolean).join(" "),
    tooltip: "Show this run",
    command: clickTo("daglens.showRun", { root, run: run.id }),
    background: run.state === "failed" ? "error" : run.failedChecks > 0 ? "warning" : undefined,
  };
}
