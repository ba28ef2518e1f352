/** The tree of assets, jobs and resources. A level with only one branch is left out. */
import * as vscode from "vscode";
import { assetAppearance } from "../../common/model/appearance.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { Asset, Job, Partitioning, Resource } from "../../common/model/graph.ts";
import type { RunSpec } from "../../common/model/run.ts";
import type { Span } from "../../common/model/span.ts";
import type { AnalysedLocation } from "../../common/protocol/language-server.ts";
import type { Services } from "../services.ts";
import { openFile } from "../workbench/files.ts";
import { clickTo, invoke, registerAll } from "../workbench/invoke.ts";
import { Tree, type Item } from "./tree.ts";

interface Entry extends Item {
  span?: Span;
  spec?: RunSpec;
  asset?: { location: CodeLocation; asset: AssetKey };
}

// A longer list starts folded, so that the branches below it stay in sight.
const maxUnfolded = 30;

export function registerCatalogue(services: Services): vscode.Disposable {
  const tree = new Tree(() => topLevel(services));
  const view = vscode.window.createTreeView<Entry>("daglens.catalogue", {
    showCollapseAll: true,
    treeDataProvider: tree,
  });
  return vscode.Disposable.from(
    tree,
    view,
    services.analysis.onChanged(tree.refresh),
    services.projects.onStatusesChanged(tree.refresh),
    registerAll({
      "daglens.catalogue.launch": ({ spec }: Entry) => spec && invoke("daglens.launch", spec),
      "daglens.catalogue.debug": ({ spec }: Entry) => spec && invoke("daglens.debug", spec),
      "daglens.catalogue.launchPartition": ({ spec }: Entry) =>
        spec && invoke("daglens.launchPartition", spec),
      "daglens.catalogue.launchForm": ({ spec }: Entry) =>
        spec && invoke("daglens.launchForm", spec),
      "daglens.catalogue.preview": ({ asset }: Entry) => asset && invoke("daglens.preview", asset),
      "daglens.catalogue.addPartition": ({ spec }: Entry) =>
        spec && invoke("daglens.addPartition", spec),
      "daglens.catalogue.deletePartitions": ({ spec }: Entry) =>
        spec && invoke("daglens.deletePartitions", spec),
      "daglens.catalogue.report": ({ spec }: Entry) =>
        spec && invoke("daglens.reportMaterialization", spec),
      "daglens.catalogue.wipe": ({ spec }: Entry) => spec && invoke("daglens.wipeAssets", spec),
      "daglens.catalogue.openSource": ({ span }: Entry) => span && openFile(span.file, span.start),
    }),
  );
}

function topLevel(services: Services): Entry[] {
  const locations = services.analysis.locations ?? [];
  if (locations.length === 1) return locations.flatMap((only) => sections(services, only));
  return locations.map((analysed) => ({
    id: locationId(analysed.location),
    label: analysed.location.name,
    appearance: { icon: "package" },
    collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
    children: () => sections(services, analysed),
  }));
}

function sections({ projects }: Services, { location, graph }: AnalysedLocation): Entry[] {
  const project = projects.at(location.root);
  project.wake();
  const id = locationId(location);

  const listAssets = (assets: Asset[]): Entry[] =>
    sorted(assets.map((asset) => assetEntry(location, asset, project.statusOf(asset.key))));
  const groups = [...Map.groupBy(graph.assets, ({ group }) => group)];
  const listGroups = (): Entry[] =>
    sorted(groups.flatMap(([name, assets]) => branch(`${id}group`, name, assets, listAssets)));

  const assets = branch(id, "Assets", graph.assets, groups.length > 1 ? listGroups : listAssets);
  if (graph.unknown.length > 0)
    for (const each of assets) each.description = `${graph.assets.length} so far`;

  return [
    ...assets,
    ...branch(id, "Jobs", graph.jobs, (jobs) => sorted(jobs.map((job) => jobEntry(location, job)))),
    ...branch(id, "Resources", graph.resources, (all) => sorted(all.map(resourceEntry))),
  ];
}

/** None if it would be empty. */
function branch<Member>(
  scope: string,
  label: string,
  members: Member[],
  list: (members: Member[]) => Entry[],
): Entry[] {
  if (members.length === 0) return [];
  const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
  return [
    {
      id: `${scope}/${label}`,
      label,
      description: String(members.length),
      collapsibleState: members.length > maxUnfolded ? Collapsed : Expanded,
      children: () => list(members),
    },
  ];
}

function assetEntry(location: CodeLocation, asset: Asset, status: AssetStatus | undefined): Entry {
  const { key, span, partitions } = asset;
  const runnable = asset.execution !== "external";
  const appearance = assetAppearance(asset, status);
  const filled =
    status?.partitions && `${status.partitions.materialized}/${status.partitions.total}`;
  const description = [appearance.words, filled].filter(Boolean).join(", ");
  return {
    label: key,
    description,
    accessibilityInformation: { label: `${key}: ${description}` },
    tooltip: [key, asset.description, partitions?.summary].filter(Boolean).join("\n"),
    appearance,
    contextValue: traits({
      asset,
      runnable,
      partitioned: runnable && partitions,
      dynamic: mayBeDynamic(partitions),
      located: span,
    }),
    command: clickTo("daglens.showAsset", { location, asset: key }),
    span,
    spec: { location, selection: { kind: "assets", keys: [key] } },
    asset: { location, asset: key },
  };
}

function jobEntry(location: CodeLocation, { name, description, span, partitions }: Job): Entry {
  return {
    label: name,
    description: partitions?.summary,
    tooltip: description,
    appearance: { icon: "type-hierarchy-sub" },
    contextValue: traits({
      runnable: true,
      partitioned: partitions,
      dynamic: mayBeDynamic(partitions),
      located: span,
    }),
    command: clickTo("daglens.showJob", { location, job: name }),
    span,
    spec: { location, selection: { kind: "job", name } },
  };
}

function resourceEntry({ key, type, description, span }: Resource): Entry {
  return {
    label: key,
    description: type,
    tooltip: description,
    appearance: { icon: "plug" },
    command: span && {
      title: "Open",
      command: "daglens.catalogue.openSource",
      arguments: [{ span }],
    },
  };
}

/** Only a load tells what the dimensions of two-dimensional partitions are. */
function mayBeDynamic(partitions: Partitioning | undefined): boolean {
  return ["dynamic", "multi", "unknown"].includes(partitions?.kind ?? "");
}

/** The words that the menus in package.json look for. */
function traits(candidates: Record<string, unknown>): string {
  return Object.keys(candidates)
    .filter((trait) => candidates[trait])
    .join(" ");
}

const collator = new Intl.Collator(undefined, { numeric: true });

function sorted(entries: Entry[]): Entry[] {
  return entries.sort((a, b) => collator.compare(a.label, b.label));
}
