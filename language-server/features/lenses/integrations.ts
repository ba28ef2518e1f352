/** The lenses of what is not defined by a Python function: dbt models and tests, streams, and components. */
import { groupBy } from "../../../common/collections.ts";
import { counted } from "../../../common/model/counted.ts";
import type { Asset } from "../../../common/model/graph.ts";
import type { RunSpec } from "../../../common/model/run.ts";
import type { Component } from "../../analysis/dagster/model.ts";
import { assetsOfComponent, type ResolvedAsset } from "../../analysis/dagster/repository.ts";
import { spanOf, type Place } from "../../analysis/syntax/source.ts";
import { assetActions, checkActions, freshnessActions, summaryActions } from "./assets.ts";
import { whyActions } from "./conditions.ts";
import { action, label, title, type Action, type LensContext } from "./lens.ts";
import { updateActions } from "./staleness.ts";

export function integrationRows(context: LensContext, file: string): [Place, Action[]][] {
  const { analysis } = context;
  const { assets, checks } = analysis.repository;
  const declared = assets.filter(({ spec }) => spec.integration && spec.at.source.file === file);
  // A schema file lists too many tests for a row each.
  const tests = file.endsWith(".sql")
    ? checks.filter(({ check }) => check.at.source.file === file)
    : [];
  return [
    ...[...groupBy(declared, ({ spec }) => spec.at)].map(([at, own]): [Place, Action[]] => [
      at,
      assetActions(context, own),
    ]),
    ...tests.map(({ check }): [Place, Action[]] => [check.at, checkActions(context, [check])]),
    ...analysis.components
      .filter(({ at }) => at.source.file === file)
      .map((component): [Place, Action[]] => [component.at, componentActions(context, component)]),
  ];
}

function componentActions(context: LensContext, component: Component): Action[] {
  const { repository, graph } = context.analysis;
  const read = assetsOfComponent(repository, component);
  const { file, start } = spanOf(component.at);
  const standsHere = ({ span }: Pick<Asset, "span">): boolean =>
    span?.file === file && span.start.line === start.line;
  const unread = graph.unknown.find(standsHere);
  const loaded = graph.assets.filter(
    (asset) =>
      standsHere(asset) && asset.execution !== "external" && !repository.assetsByKey.has(asset.key),
  );
  const runnable = read.filter(({ definition }) => definition);
  const keys = [...runnable, ...loaded].map(({ key }) => key);
  const note = unread ? [label(title(`Known once loaded: ${unread.reason}`, "info"))] : [];
  const [first] = keys;
  if (first === undefined) return [...assetActions(context, read.slice(0, 1)), ...note];
  if (loaded.length === 0 && !unread && runAsOne(runnable)) return assetActions(context, runnable);

  const { location } = context;
  const run: RunSpec = { location, selection: { kind: "assets", keys } };
  const count = counted(keys.length, "asset") + (unread ? " so far" : "");
  const isPartitioned =
    runnable.some(({ spec }) => spec.partitions) || loaded.some(({ partitions }) => partitions);
  return [
    isPartitioned
      ? action(title(`Materialize… (${count})`, "play"), "daglens.launchSome", {
          location,
          assets: keys,
        })
      : action(title(`Materialize ${count}`, "play"), "daglens.launch", run),
    action("Lineage", "daglens.showAssetLineage", { location, asset: first }),
    ...whyActions(context, keys),
    ...summaryActions(context, keys),
    ...(isPartitioned ? [] : updateActions(context, keys)),
    ...freshnessActions(context, keys),
    ...note,
  ];
}

const runAsOne = (assets: ResolvedAsset[]): boolean =>
  assets.every(({ definition }) => definition === assets[0]?.definition);
