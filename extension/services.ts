import type * as vscode from "vscode";
import type { Analysis } from "./analysis/analysis.ts";
import type { Focus } from "./analysis/focus.ts";
import type { Launcher } from "./launch/launcher.ts";
import type { Explanations } from "./projects/explanations.ts";
import type { Projects } from "./projects/projects.ts";
import type { Triggers } from "./projects/triggers.ts";

/** What every surface draws on. Surfaces do not know each other, and meet through commands. */
export interface Services {
  log: vscode.LogOutputChannel;
  analysis: Analysis;
  projects: Projects;
  focus: Focus;
  launcher: Launcher;
  triggers: Triggers;
  explanations: Explanations;
}
