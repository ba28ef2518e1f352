/** The lenses of a file: one row above each definition. */
import type { CodeLens } from "vscode-languageserver";
import { addTo } from "../../../common/collections.ts";
import type { InitializationOptions } from "../../../common/protocol/language-server.ts";
import type { Definition } from "../../analysis/dagster/model.ts";
import type { ResolvedAsset } from "../../analysis/dagster/repository.ts";
import { spanOf, type Place } from "../../analysis/syntax/source.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import type { Statuses } from "../core/statuses.ts";
import { assetActions, checkActions } from "./assets.ts";
import { integrationRows } from "./integrations.ts";
import { instigatorActions, jobActions, opActions } from "./jobs.ts";
import { label, title, type Action, type LensContext } from "./lens.ts";

export function lensesIn(
  workspace: Workspace,
  statuses: Statuses,
  { canRun = true }: InitializationOptions,
  file: string,
): CodeLens[] {
  const analysis = workspace.analysisOf(file);
  if (!analysis?.reads(file)) return [];
  const context: LensContext = { analysis, location: analysis.location, statuses };
  const rows = new Map([
    ...integrationRows(context, file),
    ...(analysis.imports(file) ? rowsIn(context, file) : []),
  ]);
  return [...rows].flatMap(([place, actions]) => {
    const { start } = spanOf(place);
    return actions
      .filter(({ runsCode }) => canRun || !runsCode)
      .map(({ runsCode, ...command }) => ({ range: { start, end: start }, command }));
  });
}

function rowsIn(context: LensContext, file: string): Map<Place, Action[]> {
  const { repository } = context.analysis;
  const rows = new Map<Place, Action[]>();
  /** What a factory makes shares one place in the source, and so one row. */
  const addRows = <Item>(
    items: Item[],
    definitionOf: (item: Item) => Definition,
    actionsOf: (items: Item[]) => Action[],
  ): void => {
    const groups = new Map<Place, Item[]>();
    for (const item of items) {
      const place = placeOf(definitionOf(item));
      if (place.source.file === file) addTo(groups, place, item);
    }
    for (const [place, group] of groups) if (!rows.has(place)) rows.set(place, actionsOf(group));
  };

  const definitionOfAsset = ({ definition, spec }: ResolvedAsset): Definition => definition ?? spec;
  addRows(repository.assets, definitionOfAsset, (assets) => assetActions(context, assets));
  addRows(
    repository.checks,
    ({ definition }) => definition,
    (checks) =>
      checkActions(
        context,
        checks.map(({ check }) => check),
      ),
  );
  addRows(
    repository.jobs,
    ({ definition }) => definition,
    (jobs) => jobActions(context, jobs),
  );
  addRows(
    repository.instigators,
    (instigator) => instigator,
    (instigators) => instigatorActions(context, instigators),
  );
  for (const [definition, actions] of opActions(context, file))
    rows.set(placeOf(definition), actions);

  const unreadable = repository.assetDefinitions.filter(({ gap }) => gap);
  addRows(
    unreadable,
    (definition) => definition,
    ([first]) => [label(title(`Known once loaded: ${first?.gap?.reason ?? ""}`, "info"))],
  );
  const made = repository.gaps.length === 0 ? context.analysis.module(file)?.unit.definitions : [];
  const left = made?.filter((definition) => definition.kind === "assets" && definition.fn) ?? [];
  addRows(
    left,
    (definition) => definition,
    () => [label(title(`Not among the definitions of ${context.location.name}`, "info"))],
  );
  return rows;
}

/** A decorated function starts at its first decorator. */
function placeOf({ fn, call }: Definition): Place {
  const isDecorated = fn && fn.node.decorators.length > 0;
  return isDecorated ? fn.node : call.at;
}
