/** When this window's last launch fails for want of an input, says which, and offers to build it. */
import * as vscode from "vscode";
import { latestBuild } from "../../common/model/asset-status.ts";
import type { RunId, RunSpec } from "../../common/model/run.ts";
import type { Services } from "../services.ts";
import { notify, wayOut, type WayOut } from "../workbench/messages.ts";
import { unbuiltInputs, type UnbuiltInput } from "./unbuilt-inputs.ts";

export function registerUpstreamOffer({
  analysis,
  projects,
  launcher,
}: Services): vscode.Disposable {
  let awaited: { run: RunId; spec: RunSpec } | undefined;
  return vscode.Disposable.from(
    launcher.onLaunched((launched) => (awaited = launched)),
    projects.onRunChanged(async ({ root, summary }) => {
      if (summary.id !== awaited?.run || summary.state !== "failed") return;
      const { spec } = awaited;
      awaited = undefined;
      const project = projects.at(root);
      const run = await project.read((runner) => runner.run(summary.id));
      const graph = analysis.graph(spec.location);
      if (!run || !graph) return;
      const inputs = unbuiltInputs(graph, run.steps, (key) => !!latestBuild(project.statusOf(key)));
      const [first, ...others] = inputs;
      if (!first) return;
      const what = others.length > 0 ? `and ${others.length} more, which have` : "which has";
      const message = `${summary.title} needs ${first.key}, ${what} never been materialized.`;
      notify("warning", message, ...waysToBuild(spec, inputs));
    }),
  );
}

function waysToBuild(spec: RunSpec, inputs: UnbuiltInput[]): WayOut[] {
  const { location, selection } = spec;
  const keys = inputs.filter(({ couldJoin }) => !couldJoin).map(({ key }) => key);
  if (keys.length > 0) {
    return [
      wayOut("Backfill…", "daglens.backfill", { location, selection: { kind: "assets", keys } }),
    ];
  }
  if (selection.kind !== "assets" && selection.kind !== "query") return [];
  const widened: RunSpec = { ...spec, selection: { ...selection, missingUpstream: true } };
  return [wayOut("Materialize with Upstream", "daglens.launch", widened)];
}
