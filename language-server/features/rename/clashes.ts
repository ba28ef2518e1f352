/** Says why a new name would mean something else in a place that a rename edits. */
import type { AssetKey } from "../../../common/model/asset-key.ts";
import type { Analysis } from "../../analysis/analysis.ts";
import { withNested } from "../../analysis/config/runnable.ts";
import type { Repository } from "../../analysis/dagster/repository.ts";
import { given, namedEntries } from "../../analysis/evaluator/read.ts";
import { pythonBuiltins } from "../../analysis/syntax/builtins.ts";
import { isWithin, occurrencesNamed, ownerOf } from "../../analysis/syntax/scopes.ts";
import type { Place } from "../../analysis/syntax/source.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { lastPart } from "../core/asset-names.ts";
import { reachOf } from "../navigation/mentions.ts";
import type { Variable } from "../navigation/variables.ts";
import { lineName } from "./doubts.ts";
import { opNamesOf, respelled } from "./names.ts";
import type { AssetUses } from "./uses.ts";

export function clashOf(
  workspace: Workspace,
  home: Analysis,
  uses: AssetUses,
  newKey: AssetKey,
): string | undefined {
  const name = lastPart(newKey);
  const rivals = reachOf(workspace, home, { is: "asset", name: newKey });
  const repositories = [...new Set([...uses.reach, ...rivals].map(({ repository }) => repository))];
  if (repositories.some(({ assetsByKey }) => assetsByKey.has(newKey)))
    return `There is already an asset ${newKey}.`;
  const { variables } = uses;
  if (variables.length > 0 && pythonBuiltins.has(name))
    return `The name ${name} would hide Python's built-in.`;
  const [at] = [
    ...variables.flatMap((variable) => variableClashes(workspace, variable, name)),
    ...inputClashes(uses, name),
    ...repositories.flatMap((repository) => [
      ...dependenciesOn(repository, newKey),
      ...outputClashes(repository, uses.key, name),
      ...opClashes(
        repository,
        opNamesOf(repository, uses.key).map((op) => respelled(op, name)),
      ),
    ]),
  ];
  if (at) return `The name ${name} is already in use near ${lineName(at)}.`;
  const [foreign] = foreignImports(uses);
  return (
    foreign &&
    `${lineName(foreign)} imports something else as ${lastPart(uses.key)}. Give that an alias first.`
  );
}

function variableClashes(
  workspace: Workspace,
  { file, owner, occurrences }: Variable,
  name: string,
): Place[] {
  const rivals = occurrencesNamed(file, name).filter(({ scope }) => {
    const theirs = ownerOf(scope, name);
    // Either ours would hide theirs, or theirs would hide ours.
    return isWithin(owner, theirs)
      ? isWithin(scope, owner)
      : isWithin(theirs, owner) && occurrences.some((ours) => ownerOf(ours.scope, name) === theirs);
  });
  // A star import binds the name without spelling it.
  const path = file.source.file;
  const starred = owner.parent
    ? undefined
    : workspace.analysisOf(path)?.module(path)?.scope.variables.get(name);
  return [...rivals.map((each) => each.name), ...(starred ? [starred.at] : [])];
}

/** An import that binds the same variable to something else has to keep its spelling. */
function foreignImports({ variables, imported }: AssetUses): Place[] {
  return variables
    .flatMap(({ occurrences }) => occurrences)
    .filter(({ name, binder }) => {
      if ((binder?.kind !== "import" && binder?.kind !== "from") || binder.names === "*")
        return false;
      return !imported.includes(name) && !binder.names.some(({ alias }) => alias === name);
    })
    .map(({ name }) => name);
}

function inputClashes({ key, inputs }: AssetUses, name: string): Place[] {
  return inputs.flatMap(({ name: old, reader: { call, fn } }) => {
    const renamed = old.slice(0, -lastPart(key).length) + name;
    const entries = ["ins", "additional_ins"].flatMap((each) => namedEntries(given(call, each)));
    return [
      ...entries.filter((each) => each.name === renamed).map((each) => each.key.at),
      ...(fn?.parameters ?? []).filter((each) => each.name === renamed).map(({ at }) => at),
    ];
  });
}

/** A dependency on an asset that is defined elsewhere must not come to mean this one. */
function dependenciesOn({ assets }: Repository, key: AssetKey): Place[] {
  return assets
    .flatMap(({ upstream }) => upstream)
    .flatMap((each) => (each.key === key ? each.dependency.at : []));
}

function outputClashes({ assetsByKey }: Repository, key: AssetKey, name: string): Place[] {
  return (assetsByKey.get(key) ?? [])
    .filter(({ spec }) => spec.output === lastPart(key))
    .flatMap(({ definition }) => definition?.specs ?? [])
    .filter(({ output }) => output === name)
    .map(({ at }) => at);
}

/** A step of a job of ops that has the name of the asset's op, as by an alias. */
export function namesakeStep({ reach, ops, configured }: AssetUses): Place | undefined {
  if (configured.length === 0) return undefined;
  return reach
    .flatMap(({ repository }) => repository.jobs)
    .flatMap(({ definition }) => (definition.kind === "job" ? definition.graph.nodes : []))
    .find(
      ({ name, definition }) =>
        definition.kind !== "assets" && ops.some(({ text }) => text === name),
    )?.call.at;
}

/** Dagster wants the ops and graphs of a code location to have different names. */
function opClashes({ assetDefinitions, jobs }: Repository, names: string[]): Place[] {
  const graphs = jobs.flatMap(({ definition }) =>
    definition.kind === "job" ? definition.graph : [],
  );
  return withNested([...assetDefinitions, ...graphs])
    .filter((node) => names.includes((node.kind === "assets" ? node.opName : node.name) ?? ""))
    .map(({ at }) => at);
}
