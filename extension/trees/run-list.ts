/** The list of runs, newest first, across the projects that are connected. */
import { basename } from "node:path";
import * as vscode from "vscode";
import { runAppearance } from "../../common/model/appearance.ts";
import { isOver, type RunSummary } from "../../common/model/run.ts";
import type { RunAddress } from "../../common/protocol/commands.ts";
import { describeProgress } from "../feedback/progress.ts";
import type { Services } from "../services.ts";
import { clickTo, registerAll } from "../workbench/invoke.ts";
import { registerRenewedView } from "./renewed-view.ts";
import { Tree, type Item } from "./tree.ts";

interface Row extends Item {
  address?: RunAddress;
}

const times = new Intl.DateTimeFormat(vscode.env.language, { timeStyle: "short" });
const moments = new Intl.DateTimeFormat(vscode.env.language, {
  dateStyle: "medium",
  timeStyle: "short",
});

const olderRuns: Row = {
  label: "Show older runs",
  appearance: { icon: "ellipsis" },
  command: { title: "Show older runs", command: "daglens.runs.older" },
};

export function registerRunList({ projects, launcher }: Services): vscode.Disposable {
  const tree = new Tree((): Row[] => {
    const withRuns = projects.all.filter(({ runs }) => runs.length > 0);
    const runs = projects.runs.map(({ root, run }) => runRow(root, run, withRuns.length > 1));
    return withRuns.some(({ hasOlderRuns }) => hasOlderRuns) ? [...runs, olderRuns] : runs;
  });

  return vscode.Disposable.from(
    tree,
    registerRenewedView("daglens.runs", tree),
    projects.onHistoryRead(tree.refresh),
    projects.onRunChanged(tree.refresh),
    registerAll({
      "daglens.runs.cancel": ({ address }: Row) => address && launcher.cancel(address),
      "daglens.runs.retry": ({ address }: Row) =>
        address && launcher.reexecute(address, { kind: "failure" }),
      "daglens.runs.repeat": ({ address }: Row) =>
        address && launcher.reexecute(address, { kind: "start" }),
      "daglens.runs.older": async () => {
        const unfinished = projects.all.filter(({ hasOlderRuns }) => hasOlderRuns);
        await Promise.all(unfinished.map((project) => project.readOlderRuns()));
        tree.refresh();
      },
    }),
  );
}

function runRow(root: string, run: RunSummary, namesProject: boolean): Row {
  const address = { root, run: run.id };
  const label = [run.title, run.partition].filter(Boolean).join(" ");
  const progress = describeProgress(run);
  const appearance = runAppearance(run);
  const isToday = new Date(run.startedAt).toDateString() === new Date().toDateString();
  // The side bar is narrow, so the row leaves the rest to its tooltip.
  const brief = [
    isOver(run.state) ? appearance.words : progress,
    (isToday ? times : moments).format(run.startedAt),
    namesProject && basename(root),
  ];
  const ended = run.state === "succeeded" ? "over" : "over unfinished";
  return {
    id: run.id,
    label,
    description: brief.filter(Boolean).join(" · "),
    accessibilityInformation: { label: `${label}: ${progress}` },
    tooltip: [label, progress, moments.format(run.startedAt), run.id].join("\n"),
    appearance,
    contextValue: isOver(run.state) ? ended : "active",
    command: clickTo("daglens.showRun", address),
    address,
  };
}
