/** Binds command names to what they do. The trees register their own. */
import type * as vscode from "vscode";
import { releasePython } from "../../app/python/release.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { RunSpec } from "../../common/model/run.ts";
import { selectInterpreter } from "../projects/runtime.ts";
import type { Services } from "../services.ts";
import type { Pages } from "../webviews/pages.ts";
import { openFile } from "../workbench/files.ts";
import { registerAll, type CommandHandlers } from "../workbench/invoke.ts";
import { notify } from "../workbench/messages.ts";
import { refreshComponentStates } from "./component-states.ts";
import { correctionCommands } from "./corrections.ts";
import { openExplanation } from "./explain.ts";
import { partitionCommands } from "./partitions.ts";
import { pickAssets, pickJob, pickLocation, pickPartition } from "./pickers.ts";
import { triggerCommands } from "./triggers.ts";

export function registerCommands(services: Services, pages: Pages): vscode.Disposable {
  const { log, analysis, focus, launcher } = services;

  const launchPicked = async (picking: Promise<RunSpec | undefined>): Promise<void> => {
    const spec = await picking;
    if (spec) await launcher.launch(spec);
  };
  const inLocation = async (act: (location: CodeLocation) => Promise<void>): Promise<void> => {
    const location = await pickLocation(services);
    if (location) await act(location);
  };

  const shared: CommandHandlers = {
    "daglens.launch": (spec) => launcher.launch(spec),
    "daglens.debug": (spec) => launcher.launch(spec, { debug: true }),
    "daglens.launchAndCompare": (spec) => launcher.launch(spec, { compare: true }),
    "daglens.launchOutdated": ({ spec, withUpstream }) =>
      launcher.launchOutdated(spec, withUpstream),
    "daglens.launchPartition": (spec) => launchPicked(pickPartition(services, spec)),
    "daglens.launchSome": ({ location, assets }) =>
      launchPicked(pickAssets(services, location, assets)),
    "daglens.launchForm": (spec) =>
      pages.open({ kind: "launch", spec, lastPartition: launcher.lastPartition(spec) }),
    "daglens.showAsset": (asset) => pages.open({ kind: "asset", ...asset }),
    "daglens.showAssetLineage": (asset) => {
      focus.pin(asset);
      pages.open({ kind: "lineage" });
    },
    "daglens.explain": (subjects) => openExplanation(pages, subjects),
    "daglens.showJob": (job) => pages.open({ kind: "graph", ...job }),
    "daglens.preview": (asset) => pages.open({ kind: "preview", ...asset }),
    "daglens.showEdit": ({ file, line }) => openFile(file, { line, character: 0 }),
    "daglens.showRun": (run) => pages.open({ kind: "run", ...run }),
    ...correctionCommands(services),
    ...partitionCommands(services, pages),
    ...triggerCommands(services, pages),
  };

  return registerAll({
    ...shared,
    "daglens.showLineage": () => pages.open({ kind: "lineage" }),
    "daglens.showGraph": () => pages.open({ kind: "graph", location: focus.current?.location }),
    "daglens.materialize": () => inLocation((at) => launchPicked(pickAssets(services, at))),
    "daglens.materializeAndCompare": () =>
      inLocation(async (location) => {
        const spec = await pickAssets(services, location);
        if (spec) await launcher.launch(spec, { compare: true });
      }),
    "daglens.materializeOutdated": () =>
      inLocation(async (at) => {
        const spec = await pickAssets(services, at);
        if (spec) await launcher.launchOutdated(spec);
      }),
    "daglens.runJob": () => inLocation((at) => launchPicked(pickJob(services, at))),
    "daglens.repeatLaunch": () => launcher.repeat(),
    "daglens.cancelRuns": () => launcher.cancelAll(),
    "daglens.load": () => inLocation((location) => launcher.load(location)),
    "daglens.refreshState": () => inLocation((at) => refreshComponentStates(services, at)),
    "daglens.selectInterpreter": (root?: string) =>
      root === undefined
        ? inLocation((location) => selectInterpreter(location.root, [location]))
        : selectInterpreter(root, analysis.locationsIn(root)),
    "daglens.releasePython": async () => {
      const roots = (analysis.locations ?? []).map(({ location }) => location.root);
      notify("info", (await releasePython(roots)).text);
    },
    "daglens.restartLanguageServer": () => analysis.restart(),
    "daglens.showLog": () => log.show(),
  });
}
