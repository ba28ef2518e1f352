/** Go to definition, and find references. */
import type { Location, Position } from "vscode-languageserver";
import { groupBy } from "../../../common/collections.ts";
import type { AssetKey } from "../../../common/model/asset-key.ts";
import type { Asset } from "../../../common/model/graph.ts";
import type { Span } from "../../../common/model/span.ts";
import type { Analysis } from "../../analysis/analysis.ts";
import type { Link } from "../../analysis/dagster/model.ts";
import { covers, encloses, spanOf } from "../../analysis/syntax/source.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { locationOf } from "../core/server.ts";
import { usesAt, usesOf, type AssetUses } from "../rename/uses.ts";
import { declarationOf, nodeMentions } from "./dbt.ts";
import { mentionsAt, mentionsWithin, reachOf, type Mention, type Subject } from "./mentions.ts";

export function definitionsAt(workspace: Workspace, file: string, position: Position): Location[] {
  const found = mentionsAt(workspace, file, position);
  if (!found) return linksAt(workspace, file, position).map(({ to }) => locationOf(spanOf(to)));
  return found.mentions
    .filter(
      ({ isVariable, defines, subject }) => !isVariable && (!defines || subject.is === "group"),
    )
    .flatMap(({ subject }) => spansOf(workspace, found.analysis, subject))
    .map(locationOf);
}

export function referencesAt(
  workspace: Workspace,
  file: string,
  position: Position,
  withDefinition: boolean,
): Location[] {
  // Anywhere else in a model's file, the model itself is meant.
  const found =
    mentionsAt(workspace, file, position) ??
    (file.endsWith(".sql") ? mentionsAt(workspace, file, { line: 0, character: 0 }) : undefined);
  const uses = found ? undefined : usesAt(workspace, file, position)?.uses;
  const references = uses
    ? referencesIn(uses)
    : (found?.mentions.flatMap(({ subject }) => referencesTo(workspace, found.analysis, subject)) ??
      []);
  return references
    .filter(({ defines }) => withDefinition || !defines)
    .map(({ at }) => locationOf(spanOf(at)));
}

function referencesTo(workspace: Workspace, home: Analysis, subject: Subject): Mention[] {
  return subject.is === "asset"
    ? referencesIn(usesOf(workspace, home, subject.name))
    : mentionsWithin(reachOf(workspace, home, subject), subject);
}

/** Every place that a rename would edit, and the variables of other names that hold the asset. */
function referencesIn({ key, reach, places }: AssetUses): Mention[] {
  const subject = { is: "asset", name: key } as const;
  const mentions = mentionsWithin(reach, subject);
  const byFile = groupBy(mentions, ({ at }) => at.source);
  const further = places.filter(
    (place) => !byFile.get(place.source)?.some(({ at }) => encloses(at, place)),
  );
  return [...mentions, ...further.map((at) => ({ subject, at }))];
}

/** What leads to something that is no asset: a component's Python, or an ephemeral model. */
function linksAt(workspace: Workspace, file: string, position: Position): Link[] {
  const analysis = workspace.analysisOf(file);
  if (!analysis) return [];
  const links = [
    ...analysis.components.flatMap((component) => component.links),
    ...nodeMentions(analysis.repository).map(({ at, node }) => ({ at, to: node.at })),
  ];
  return links.filter(({ at }) => at.source.file === file && covers(spanOf(at), position));
}

/** An asset that this location only names may be defined by another. */
export function findAsset(
  workspace: Workspace,
  home: Analysis,
  key: AssetKey,
): { asset: Asset; analysis: Analysis } | undefined {
  const found = [home, ...workspace.locations].flatMap((analysis) => {
    const asset = analysis.graph.assets.find((each) => each.key === key);
    return asset ? [{ asset, analysis }] : [];
  });
  return found.find(({ asset }) => asset.execution !== "external") ?? found[0];
}

function spansOf(workspace: Workspace, analysis: Analysis, subject: Subject): Span[] {
  const { assets, resources } = analysis.graph;
  const defined =
    subject.is === "asset"
      ? [findAsset(workspace, analysis, subject.name)?.asset]
      : subject.is === "group"
        ? assets.filter(({ group }) => group === subject.name)
        : resources.filter(({ key }) => key === subject.name);
  const spans = defined.flatMap((each) => each?.span ?? []);
  const declared =
    subject.is === "asset" ? declarationOf(analysis.repository, subject.name) : undefined;
  return spans.length === 0 && declared ? [spanOf(declared)] : spans;
}
