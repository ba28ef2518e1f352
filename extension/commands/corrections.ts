/** The commands that correct the record by hand. From the palette, they come with no argument. */
import * as vscode from "vscode";
import { selectedAssets } from "../../app/launch/selection.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import {
  describeAddition,
  describeDeletion,
  describeReport,
  describeWipe,
  warnOfDeletion,
  warnOfWipe,
  type DynamicSet,
  type Warning,
} from "../../common/model/corrections.ts";
import type { CorrectionCommands, CorrectionTarget } from "../../common/protocol/corrections.ts";
import type { Services } from "../services.ts";
import type { CommandHandlers } from "../workbench/invoke.ts";
import { notify } from "../workbench/messages.ts";
import { pickMany } from "../workbench/pick-many.ts";
import { withoutIcons } from "../workbench/plain-text.ts";
import { asking, type Ask } from "./asking.ts";
import { askToAdd, pickKeys, pickSet } from "./dynamic-partitions.ts";
import { pickLocation } from "./pickers.ts";

interface Context extends CorrectionTarget {
  services: Services;
  ask: Ask;
}

/** Answers with what to tell the user, unless they thought better of it or have seen a problem. */
type Correction = (context: Context) => Promise<string | undefined>;

// A dialog does not scroll.
const maxLines = 12;

export function correctionCommands(
  services: Services,
): Pick<CommandHandlers, keyof CorrectionCommands> {
  const command = (correct: Correction) => async (target?: CorrectionTarget) => {
    const location = target?.location ?? (await pickLocation(services));
    if (!location) return;
    const ask = asking(services, location);
    const news = await correct({ services, ask, location, selection: target?.selection });
    if (news) notify("info", news);
  };
  return {
    "daglens.addPartition": command(withSets(addPartition)),
    "daglens.deletePartitions": command(withSets(deletePartitions)),
    "daglens.reportMaterialization": command(report),
    "daglens.wipeAssets": command(wipe),
  };
}

function withSets(
  correct: (ask: Ask, sets: DynamicSet[]) => Promise<string | undefined>,
): Correction {
  return async ({ ask, selection }) => {
    const sets = await ask("Listing partitions", (runner, site) =>
      runner.dynamicSets({ ...site, selection }),
    );
    return sets?.length === 0 ? "Nothing here has dynamic partitions." : sets && correct(ask, sets);
  };
}

async function addPartition(ask: Ask, sets: DynamicSet[]): Promise<string | undefined> {
  const addition = await askToAdd(ask, sets);
  return addition && describeAddition(addition);
}

async function deletePartitions(ask: Ask, sets: DynamicSet[]): Promise<string | undefined> {
  const set = await pickSet(sets);
  if (set?.keys.length === 0) return `${set.name} has no partitions.`;
  const keys = set && (await pickKeys(`Partitions to delete from ${set.name}`, set.keys));
  if (!keys) return undefined;
  const request = { set: set.name, keys };
  const planned = await ask("Reading the record", (runner, site) =>
    runner.previewDeletion({ ...site, ...request }),
  );
  if (!planned || !(await isAgreed(warnOfDeletion(planned), "Delete"))) return undefined;
  const deletion = await ask("Deleting partitions", (runner, site) =>
    runner.deletePartitions({ ...site, ...request }),
  );
  return deletion && describeDeletion(deletion);
}

async function report(context: Context): Promise<string | undefined> {
  const { services, ask, location, selection } = context;
  const all = services.analysis.graph(location)?.assets.map(({ key }) => key) ?? [];
  const [asset] = selection ? selectedAssets(selection) : [await pickAsset(all)];
  if (asset === undefined) return undefined;
  const keys = await ask("Listing partitions", (runner, site) =>
    runner.keysOfAsset({ ...site, asset }),
  );
  const partitions = keys?.length ? await pickKeys(`Partitions of ${asset} to report`, keys) : keys;
  if (!partitions) return undefined;
  const note = await vscode.window.showInputBox({
    title: `Report a materialization of ${asset}`,
    prompt: "Nothing is run. Add a note to its metadata if you like",
  });
  if (note === undefined) return undefined;
  const reported = await ask("Reporting", (runner, site) =>
    runner.reportMaterialization({ ...site, asset, partitions, metadata: note ? { note } : {} }),
  );
  return reported && describeReport(asset, reported);
}

async function pickAsset(keys: AssetKey[]): Promise<AssetKey | undefined> {
  const items = keys.map((key) => ({ label: withoutIcons(key), key }));
  return (await vscode.window.showQuickPick(items, { title: "Asset to report" }))?.key;
}

async function wipe({ services, ask, location, selection }: Context): Promise<string | undefined> {
  const project = services.projects.at(location.root);
  await project.refreshStatuses();
  // This has the assets that have left the code too.
  const items = project.statuses
    .filter(({ latest, attempt, checks }) => (latest ?? attempt ?? checks[0]) !== undefined)
    .map(({ key }) => ({ label: withoutIcons(key), key }));
  if (!selection && items.length === 0) return describeWipe([]);
  const assets = selection
    ? selectedAssets(selection)
    : (await pickMany("Assets to wipe", items))?.map(({ key }) => key);
  const planned =
    assets &&
    (await ask("Reading the record", (runner, site) => runner.previewWipe({ ...site, assets })));
  if (planned?.length === 0) return describeWipe(planned);
  if (!planned || !(await isAgreed(warnOfWipe(planned), "Wipe"))) return undefined;
  const wiped = await ask("Wiping", (runner, { runtime }) =>
    runner.wipeAssets({ runtime, assets: planned.map(({ asset }) => asset) }),
  );
  return wiped && describeWipe(wiped);
}

async function isAgreed({ question, lines, consequence }: Warning, verb: string): Promise<boolean> {
  const more = lines.length > maxLines ? [`and ${lines.length - maxLines} more`] : [];
  const detail = [...lines.slice(0, maxLines), ...more, "", consequence].join("\n").trim();
  return (await vscode.window.showWarningMessage(question, { modal: true, detail }, verb)) === verb;
}
