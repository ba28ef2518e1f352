/** Shows the age of each component's stored state, and refreshes those that the user picks. */
import * as vscode from "vscode";
import type { CodeLocation } from "../../common/model/code-location.ts";
import {
  describeAge,
  describeRenewal,
  type ComponentState,
  type Refresh,
} from "../../common/model/component-state.ts";
import type { Outcome } from "../../common/protocol/problem.ts";
import type { Services } from "../services.ts";
import { notify, showProblem } from "../workbench/messages.ts";
import { withoutIcons } from "../workbench/plain-text.ts";

export async function refreshComponentStates(
  { projects }: Services,
  location: CodeLocation,
): Promise<void> {
  const ask = async (title: string, refresh: Refresh): Promise<Outcome<ComponentState[]>> =>
    vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () =>
      projects.withCode(location, (runner, site) => runner.componentStates({ ...site, refresh })),
    );

  const listed = await ask("Loading Dagster definitions", []);
  // Old or missing state may be why the code does not load.
  const refresh = listed.ok && listed.value.length > 0 ? await pickRefresh(listed.value) : "all";
  if (!refresh) return;
  const outcome = await ask("Refreshing component state", refresh);
  if (!outcome.ok) return showProblem(location.root, outcome.problem);
  notify("info", `Refreshed ${refresh === "all" ? location.name : refresh.join(", ")}.`);
}

async function pickRefresh(states: ComponentState[]): Promise<Refresh | undefined> {
  const items: (vscode.QuickPickItem & { refresh: Refresh })[] = states.map((state) => ({
    label: withoutIcons(state.key),
    description: describeAge(state, Date.now()),
    detail: `Refreshed ${describeRenewal(state)}`,
    refresh: [state.key],
  }));
  items.push({ label: "All", detail: "Also parses dbt projects", refresh: "all" });
  return (await vscode.window.showQuickPick(items, { title: "Refresh Component State" }))?.refresh;
}
