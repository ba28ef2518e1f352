/** Asks the user what to run. Each answers undefined if they think better of it. */
import * as vscode from "vscode";
import { selectedAssets, selectionName } from "../../app/launch/selection.ts";
import { assetAppearance } from "../../common/model/appearance.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { PartitionState } from "../../common/model/asset-status.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { DynamicSet } from "../../common/model/corrections.ts";
import type { RunSpec } from "../../common/model/run.ts";
import type { Services } from "../services.ts";
import { notify, showNoProject, wayOut } from "../workbench/messages.ts";
import { pickMany } from "../workbench/pick-many.ts";
import { withoutIcons } from "../workbench/plain-text.ts";
import { asking } from "./asking.ts";
import { askToAdd } from "./dynamic-partitions.ts";

const loadDefinitions = wayOut("Load Definitions", "daglens.load");

export async function pickLocation({ analysis }: Services): Promise<CodeLocation | undefined> {
  const locations = await analysis.awaitLocations();
  if (locations.length === 0) showNoProject();
  if (locations.length <= 1) return locations[0];
  const items = locations.map((location) => ({
    label: withoutIcons(location.name),
    description: withoutIcons(vscode.workspace.asRelativePath(location.root)),
    location,
  }));
  return (await vscode.window.showQuickPick(items, { title: "Code location" }))?.location;
}

/** Offers `among`, or else all of the location's assets. */
export async function pickAssets(
  { analysis, projects, focus }: Services,
  location: CodeLocation,
  among?: AssetKey[],
): Promise<RunSpec | undefined> {
  const assets = analysis.graph(location)?.assets ?? [];
  const keys = among ?? assets.filter((a) => a.execution !== "external").map(({ key }) => key);
  if (keys.length === 0) {
    notify("info", "No assets were found in the source.", loadDefinitions);
    return undefined;
  }
  const project = projects.at(location.root);
  const known = new Map(assets.map((asset) => [asset.key, asset]));
  const stateOf = (key: AssetKey): string =>
    assetAppearance(known.get(key) ?? { execution: "materializable" }, project.statusOf(key)).words;
  const items = keys.map((key) => ({
    label: withoutIcons(key),
    description: withoutIcons(stateOf(key)),
    picked: !among && key === focus.current?.asset,
    key,
  }));
  const picked = await pickMany("Assets to materialize", items);
  if (!picked) return undefined;
  return { location, selection: { kind: "assets", keys: picked.map(({ key }) => key) } };
}

export async function pickJob(
  { analysis }: Services,
  location: CodeLocation,
): Promise<RunSpec | undefined> {
  const jobs = analysis.graph(location)?.jobs ?? [];
  if (jobs.length === 0) {
    notify("info", "No jobs were found in the source.", loadDefinitions);
    return undefined;
  }
  const items = jobs.map(({ name }) => ({ label: withoutIcons(name), name }));
  const picked = await vscode.window.showQuickPick(items, { title: "Job to run" });
  return picked && { location, selection: { kind: "job", name: picked.name } };
}

export async function pickPartition(
  services: Services,
  spec: RunSpec,
): Promise<RunSpec | undefined> {
  const { location, selection } = spec;
  const ask = asking(services, location);
  const listing = "Listing partitions";
  const keys = await ask(listing, (runner, site) => runner.partitionKeys({ ...site, selection }));
  const sets =
    keys && (await ask(listing, (runner, site) => runner.dynamicSets({ ...site, selection })));
  if (!keys || !sets) return undefined;
  const addAndPick = async (among: DynamicSet[]): Promise<RunSpec | undefined> =>
    (await askToAdd(ask, among)) && pickPartition(services, spec);
  const empty = sets.filter((set) => set.keys.length === 0);
  if (empty.length > 0) return addAndPick(empty);
  if (keys.length === 0) {
    const runAnyway = wayOut("Run", "daglens.launch", { ...spec, partition: { kind: "latest" } });
    notify("info", `${selectionName(selection)} has no partitions.`, runAnyway);
    return undefined;
  }

  const states = await partitionStates(services.projects, spec, keys.length);
  const items: (vscode.QuickPickItem & { key?: string })[] = keys
    .map((key, index) => ({ label: withoutIcons(key), description: states[index], key }))
    .reverse();
  if (sets.length > 0) items.push({ label: "$(add) Add a partition…", alwaysShow: true });
  const picked = await vscode.window.showQuickPick(items, {
    title: `Partition of ${selectionName(selection)}`,
    placeHolder: "Type part of a key, or a state such as missing or failed",
    matchOnDescription: true,
  });
  if (picked?.key === undefined) return picked && addAndPick(sets);
  return { ...spec, partition: { kind: "key", key: picked.key } };
}

/** In key order, if one asset is selected and its status covers the same keys. */
async function partitionStates(
  projects: Services["projects"],
  { location, selection }: RunSpec,
  count: number,
): Promise<PartitionState[]> {
  const [asset, ...others] = selectedAssets(selection);
  const project = projects.at(location.root);
  await project.refreshStatuses();
  const summary = asset === undefined ? undefined : project.statusOf(asset)?.partitions;
  if (others.length > 0 || summary?.total !== count) return [];
  return summary.stretches.flatMap(({ state, length }) => Array.from({ length }, () => state));
}
