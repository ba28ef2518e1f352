/** Renames an asset: the last part of its key, wherever the source spells it. */
import type { Position, Range, TextEdit, WorkspaceEdit } from "vscode-languageserver";
import { assetKey } from "../../../common/model/asset-key.ts";
import { baseName } from "../../../common/project/paths.ts";
import type { Analysis } from "../../analysis/analysis.ts";
import type { ResolvedAsset } from "../../analysis/dagster/repository.ts";
import { encloses, spanOf, type Place } from "../../analysis/syntax/source.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { isUsableName, lastPart } from "../core/asset-names.ts";
import { locationOf, type AssetRename } from "../core/server.ts";
import { mentionsAt, reachOf } from "../navigation/mentions.ts";
import { clashOf } from "./clashes.ts";
import { doubtsOf, lineName } from "./doubts.ts";
import { respelled } from "./names.ts";
import { nameIn, usesOf, type AssetUses } from "./uses.ts";

export type Renaming =
  | { edit: WorkspaceEdit; notice: string; doubts: Place[]; rename: AssetRename }
  | { refusal: string };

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
  const { analysis, asset } = target;
  const newKey = assetKey([...asset.spec.key.parts.slice(0, -1), newName]);
  const uses = usesOf(workspace, analysis, asset.key);
  const refusal =
    objection(workspace, target, uses, newName) ?? clashOf(workspace, analysis, uses, newKey);
  if (refusal) return { refusal };

  const changes: Record<string, TextEdit[]> = {};
  for (const at of uses.places) {
    const { uri, range } = locationOf(spanOf(at));
    (changes[uri] ??= []).push({ range, newText: newName });
  }
  return {
    edit: { changes },
    notice: `The run history and stored data of ${asset.key} stay under that key. ${newKey} starts with none.`,
    doubts: doubtsOf(workspace, analysis, uses),
    rename: {
      location: analysis.location,
      from: asset.key,
      to: newKey,
      ops: new Map(uses.ops.map((op) => [op.text, respelled(op, newName)])),
      jobs: analysis.repository.jobs.flatMap(({ definition }) => definition.name ?? []),
    },
  };
}

function targetAt(workspace: Workspace, file: string, position: Position): Target | undefined {
  const found = mentionsAt(workspace, file, position);
  const [mention, other] = found?.mentions ?? [];
  if (!found || !mention || other || mention.subject.is !== "asset") return undefined;
  const key = mention.subject.name;
  const name = lastPart(key);
  const at = nameIn(mention.at, name);
  const { analysis, repository } =
    reachOf(workspace, found.analysis, mention.subject).find((each) =>
      each.repository.assetsByKey.has(key),
    ) ?? {};
  const asset = repository?.assetsByKey.get(key)?.[0];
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
  { asset, name }: Target,
  { mentions }: AssetUses,
  newName: string,
): string | undefined {
  if (!isUsableName(newName)) {
    return `"${newName}" cannot name an asset. Use letters, digits and underscores, and no reserved word.`;
  }
  const { integration } = asset.spec;
  if (integration)
    return `The key ${asset.key} comes from ${integration}, so it has to be renamed by hand.`;
  const broken = workspace.texts.brokenFiles().find((file) => workspace.text(file)?.includes(name));
  if (broken)
    return `${baseName(broken)} has a syntax error. Fix it first, so that no reference is missed.`;

  const computed = mentions.find(({ at }) => !nameIn(at, name) || isData(workspace, at));
  return (
    computed &&
    `The key ${asset.key} is computed from ${lineName(computed.at)}, so it has to be renamed by hand.`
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
