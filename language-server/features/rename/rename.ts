/** Renames an asset: the last part of its key, wherever the source spells it. */
import type { Position, Range, TextEdit, WorkspaceEdit } from "vscode-languageserver";
import { assetKey, keyParts, type AssetKey } from "../../../common/model/asset-key.ts";
import { baseName } from "../../../common/project/paths.ts";
import type { Analysis } from "../../analysis/analysis.ts";
import type { ResolvedAsset } from "../../analysis/dagster/repository.ts";
import { encloses, spanOf, textOf, type Place } from "../../analysis/syntax/source.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { isReserved } from "../../rules/definitions/names.ts";
import { locationOf } from "../core/server.ts";
import { mentionsAt, mentionsOf, type Mention } from "../navigation/mentions.ts";
import { opNameUses, outputNameUses } from "./names.ts";
import { functionUses, parameterUses } from "./variables.ts";

export type Renaming = { edit: WorkspaceEdit; notice: string } | { refusal: string };

interface Target {
  analysis: Analysis;
  asset: ResolvedAsset;
  name: string;
  /** The name under the cursor. */
  at: Place;
}

export function prepareRename(
  workspace: Workspace,
  file: string,
  position: Position,
): { range: Range; placeholder: string } | null {
  const target = targetAt(workspace, file, position);
  return target ? { range: locationOf(spanOf(target.at)).range, placeholder: target.name } : null;
}

/** Gives nothing where there is no asset's name, so that the Python extension can have its turn. */
export function renameAt(
  workspace: Workspace,
  file: string,
  position: Position,
  newName: string,
): Renaming | undefined {
  const target = targetAt(workspace, file, position);
  if (!target) return undefined;
  const { analysis, asset, name } = target;
  const newKey = assetKey([...asset.spec.key.parts.slice(0, -1), newName]);
  const mentions = mentionsOf(workspace, analysis, { is: "asset", name: asset.key }).filter(
    ({ isVariable, defines }) => !isVariable || defines,
  );
  const refusal = objection(workspace, target, mentions, newKey, newName);
  if (refusal) return { refusal };

  const fn = asset.spec.fn?.at === asset.spec.key.token ? asset.spec.fn : undefined;
  const uses = [
    ...mentions.flatMap(({ at }) => nameIn(at, name) ?? []),
    ...mentions.flatMap(({ parameter }) => (parameter ? parameterUses(workspace, parameter) : [])),
    ...(fn ? functionUses(workspace, fn) : []),
    ...[...opNameUses(workspace, analysis, asset), ...outputNameUses(asset)].flatMap(
      (at) => nameIn(at, name) ?? [],
    ),
  ];
  const changes: Record<string, TextEdit[]> = {};
  for (const at of new Map(uses.map((use) => [`${use.start} ${use.source.file}`, use])).values()) {
    const { uri, range } = locationOf(spanOf(at));
    (changes[uri] ??= []).push({ range, newText: newName });
  }
  const notice = `The run history and stored data of ${asset.key} stay under that key. ${newKey} starts with none.`;
  return { edit: { changes }, notice };
}

function targetAt(workspace: Workspace, file: string, position: Position): Target | undefined {
  const found = mentionsAt(workspace, file, position);
  const [mention, other] = found?.mentions ?? [];
  if (!found || !mention || other || mention.subject.is !== "asset") return undefined;
  const key = mention.subject.name;
  const name = keyParts(key).at(-1) ?? "";
  const at = nameIn(mention.at, name);
  const analysis = [found.analysis, ...workspace.locations].find(({ repository }) =>
    repository.assetsByKey.has(key),
  );
  const asset = analysis?.repository.assetsByKey.get(key)?.[0];
  // A variable that only happens to have the asset's name is Python's to rename.
  const isOnlyVariable = mention.isVariable && asset?.spec.key.token !== asset?.spec.fn?.at;
  // So is the function of a dlt resource.
  const isResource = mention.defines && asset?.spec.integration && file.endsWith(".py");
  return at && analysis && asset && !isOnlyVariable && !isResource
    ? { analysis, asset, name, at }
    : undefined;
}

function objection(
  workspace: Workspace,
  { analysis, asset, name }: Target,
  mentions: Mention[],
  newKey: AssetKey,
  newName: string,
): string | undefined {
  if (!/^[A-Za-z_]\w*$/.test(newName) || isReserved(newName)) {
    return `"${newName}" cannot name an asset. Use letters, digits and underscores, and no reserved word.`;
  }
  const { integration } = asset.spec;
  if (integration)
    return `The key ${asset.key} comes from ${integration}, so it has to be renamed by hand.`;
  if (analysis.repository.assetsByKey.has(newKey)) return `There is already an asset ${newKey}.`;
  const broken = workspace.texts.brokenFiles().find((file) => workspace.text(file)?.includes(name));
  if (broken)
    return `${baseName(broken)} has a syntax error. Fix it first, so that no reference is missed.`;

  const where = (at: Place): string => `${baseName(at.source.file)}:${spanOf(at).start.line + 1}`;
  const computed = mentions.find(({ at }) => !nameIn(at, name) || isData(workspace, at));
  if (computed)
    return `The key ${asset.key} is computed from ${where(computed.at)}, so it has to be renamed by hand.`;
  const functions = [
    ...mentions.flatMap(({ parameter }) => parameter?.at ?? []),
    asset.spec.key.token,
  ];
  const clash = functions.find((at) =>
    at === asset.spec.fn?.at
      ? analysis.module(at.source.file)?.scope.variables.has(newName)
      : usesName(workspace, at, newName),
  );
  return clash && `The name ${newName} is already in use near ${where(clash)}.`;
}

/** Whether the function that has this parameter mentions the name anywhere. */
function usesName(workspace: Workspace, parameter: Place, name: string): boolean {
  const owner = workspace
    .parsed(parameter.source.file)
    ?.body.find((statement) => encloses(statement, parameter));
  return (
    owner?.kind === "function" && new RegExp(`(?<![\\w."'])${name}(?![\\w"'])`).test(textOf(owner))
  );
}

/** A string in a table or a config file is likely to name other things too, such as what to read. */
function isData(workspace: Workspace, at: Place): boolean {
  const { file } = at.source;
  if (!file.endsWith(".py")) return true;
  const statement = workspace.parsed(file)?.body.find((each) => encloses(each, at));
  if (statement?.kind === "for") return encloses(statement.iterable, at);
  if (statement?.kind !== "assign" || !statement.value || statement.value.kind === "str")
    return false;
  const analysis = workspace.analysisOf(file);
  const calls = analysis?.module(file)?.unit.calls ?? [];
  const isKeyList = !analysis?.repository.assets.some(({ spec }) => spec.key.token === at);
  return (
    !isKeyList && !calls.some((call) => call.name.startsWith("dagster") && encloses(call.at, at))
  );
}

/** The part of a name or a plain string that spells `name`, at its end. */
function nameIn(at: Place, name: string): Place | undefined {
  const text = textOf(at);
  const bare = text.replace(/["']+$/, "");
  const before = bare.slice(0, -name.length);
  const isSpelled =
    bare.endsWith(name) && /(^|["'/.]|__)$/.test(before) && !/^[rR]?[fF]["']/.test(text);
  return isSpelled
    ? { source: at.source, start: at.start + before.length, end: at.start + bare.length }
    : undefined;
}
