/** When this window's last launch fails for want of an input, says which, and offers to build it. */
import type * as vscode from "vscode";
import { followRun } from "../../app/runs/follow.ts";
import {
  describeUnbuiltInputs,
  findUnbuiltInputs,
  type UnbuiltInput,
} from "../../app/runs/unbuilt-inputs.ts";
import type { RunId, RunSpec } from "../../common/model/run.ts";
import type { Services } from "../services.ts";
import { notify, wayOut, type WayOut } from "../workbench/messages.ts";

export function registerUpstreamOffer({ projects, launcher }: Services): vscode.Disposable {
  let latest: RunId | undefined;
  return launcher.onLaunched(({ run, spec }) => {
    latest = run;
    return projects.at(spec.location.root).read(async (runner, session) => {
      const ended = await followRun(session, run);
      if (!ended || run !== latest) return;
      const inputs = await findUnbuiltInputs(runner, ended);
      const message = describeUnbuiltInputs(ended.summary.title, inputs);
      if (message) notify("warning", message, ...waysToBuild(spec, inputs));
    });
  });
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
