/** Puts the extension together. Nothing is started or shown until Dagster code turns up. */
import * as vscode from "vscode";
import { offerToolServers } from "./agents.ts";
import { Analysis } from "./analysis/analysis.ts";
import { whenDagsterAppears } from "./analysis/detection.ts";
import { Focus } from "./analysis/focus.ts";
import { registerCommands } from "./commands/register.ts";
import { Debugger } from "./debugger.ts";
import { registerBackfillStatus } from "./feedback/backfill-status.ts";
import { FailureMarks } from "./feedback/failure-marks.ts";
import { registerRunStatus } from "./feedback/run-status.ts";
import { SharingHints } from "./feedback/sharing-hints.ts";
import { registerTriggerFeedback } from "./feedback/trigger-feedback.ts";
import { registerUpstreamOffer } from "./feedback/upstream-offer.ts";
import { Launcher } from "./launch/launcher.ts";
import { Explanations } from "./projects/explanations.ts";
import { Projects } from "./projects/projects.ts";
import { Triggers } from "./projects/triggers.ts";
import type { Services } from "./services.ts";
import { registerSetup } from "./setup/commands.ts";
import { registerCatalogue } from "./trees/catalogue.ts";
import { Checks } from "./trees/checks.ts";
import { registerRunList } from "./trees/run-list.ts";
import { Pages } from "./webviews/pages.ts";
import { followOpenFolders } from "./workbench/files.ts";
import { registerAll, setContext } from "./workbench/invoke.ts";
import { showNoProject } from "./workbench/messages.ts";

let analysis: Analysis | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(followOpenFolders(), registerSetup(context));
  let standIn: vscode.Disposable | undefined = undefined;
  const watching = await whenDagsterAppears(() => {
    standIn?.dispose();
    start(context);
  });
  context.subscriptions.push(watching);
  if (analysis) return;
  // The key is live until the search has ended, so a press may be waiting for this function.
  standIn = registerAll({ "daglens.repeatLaunch": showNoProject });
  context.subscriptions.push(standIn);
  void setContext("daglens.lacksDagster", true);
}

export async function deactivate(): Promise<void> {
  await analysis?.stop();
}

function start(context: vscode.ExtensionContext): void {
  const dist = vscode.Uri.joinPath(context.extensionUri, "dist");
  const log = vscode.window.createOutputChannel("Daglens", { log: true });
  analysis = new Analysis(dist, log);
  const projects = new Projects(analysis, dist, log);
  const focus = new Focus(analysis);
  const launcher = new Launcher(analysis, projects, context.workspaceState);
  const triggers = new Triggers(analysis, projects);
  const explanations = new Explanations(analysis, projects, triggers);
  const services: Services = { log, analysis, projects, focus, launcher, triggers, explanations };
  const pages = new Pages(services, context);

  context.subscriptions.push(
    log,
    analysis,
    projects,
    focus,
    launcher,
    triggers,
    pages,
    registerRunStatus(services),
    registerBackfillStatus(services),
    registerTriggerFeedback(services),
    registerUpstreamOffer(services),
    new FailureMarks(services),
    new SharingHints(services),
    new Checks(services),
    registerCatalogue(services),
    registerRunList(services),
    new Debugger(services),
    offerToolServers(services, dist),
    registerCommands(services, pages),
    // Every view and command in the manifest is hidden until this is set.
    analysis.onChanged((locations) => setContext("daglens.hasProject", locations.length > 0)),
    // This ticks off steps of the walkthrough.
    launcher.onLaunched(() => setContext("daglens.hasLaunched", true)),
  );
  void setContext("daglens.lacksDagster", false);
  void analysis.start();
}
