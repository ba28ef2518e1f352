/** Lineage as a call hierarchy: an asset "calls" what it is made from, and is "called" downstream. */
import { SymbolKind } from "vscode-languageserver";
import type {
  CallHierarchyIncomingCall,
  CallHierarchyItem,
  CallHierarchyOutgoingCall,
  Position,
} from "vscode-languageserver";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import type { Asset } from "../../../common/model/graph.ts";
import type { Analysis } from "../../analysis/analysis.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { fileOf, locationOf } from "../core/server.ts";
import { mentionsAt } from "./mentions.ts";
import { findAsset } from "./references.ts";

export function hierarchyAt(
  workspace: Workspace,
  file: string,
  position: Position,
): CallHierarchyItem[] | null {
  const found = mentionsAt(workspace, file, position);
  const items = found?.mentions.flatMap(({ subject, at }) => {
    const asset =
      subject.is === "asset"
        ? findAsset(workspace, found.analysis, subject.name)?.asset
        : undefined;
    return asset ? [itemOf(asset, locationOf(spanOf(at)))] : [];
  });
  return items?.length ? items : null;
}

export function upstreamOf(
  workspace: Workspace,
  item: CallHierarchyItem,
): CallHierarchyOutgoingCall[] {
  const home = workspace.analysisOf(fileOf(item.uri));
  const found = home && findAsset(workspace, home, item.name as AssetKey);
  if (!found) return [];
  return found.asset.deps.flatMap((key) => {
    const parent = findAsset(workspace, found.analysis, key)?.asset;
    return parent
      ? [{ to: itemOf(parent, item), fromRanges: rangesOf(found.analysis, found.asset, key) }]
      : [];
  });
}

export function downstreamOf(
  workspace: Workspace,
  item: CallHierarchyItem,
): CallHierarchyIncomingCall[] {
  const key = item.name as AssetKey;
  return workspace.locations.flatMap((analysis) =>
    analysis.graph.assets
      .filter(({ deps }) => deps.includes(key))
      .map((child) => ({ from: itemOf(child, item), fromRanges: rangesOf(analysis, child, key) })),
  );
}

/** An external asset has no place of its own, so it borrows that of what names it. */
function itemOf(
  { key, group, execution, span }: Asset,
  fallback: Pick<CallHierarchyItem, "uri" | "range">,
): CallHierarchyItem {
  const { uri, range } = span ? locationOf(span) : fallback;
  const detail = execution === "external" ? "external asset" : `asset in ${group}`;
  return { name: key, kind: SymbolKind.Struct, detail, uri, range, selectionRange: range };
}

/** Where the child names its parent. */
function rangesOf(
  { repository }: Analysis,
  child: Asset,
  parent: AssetKey,
): CallHierarchyItem["range"][] {
  return (repository.assetsByKey.get(child.key) ?? [])
    .flatMap(({ upstream }) => upstream.filter(({ key }) => key === parent))
    .map(({ dependency }) => spanOf(dependency.at))
    .filter(({ file }) => file === child.span?.file)
    .map((span) => locationOf(span).range);
}
