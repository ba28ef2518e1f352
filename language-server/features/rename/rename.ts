/** Renames an asset: the last part of its key, wherever the source spells it. */
import type { Position, Range, TextEdit, WorkspaceEdit } from "vscode-languageserver";
import { assetKey, type AssetKey } from "../../../common/model/asset-key.ts";
import type { Span } from "../../../common/model/span.ts";
import type { AssetRename } from "../../../common/protocol/language-server.ts";
import { baseName } from "../../../common/project/paths.ts";
import type { Analysis } from "../../analysis/analysis.ts";
import type { ResolvedAsset } from "../../analysis/dagster/repository.ts";
import { spanOf, type Place } from "../../analysis/syntax/source.ts";
import type { Workspace } from "../../analysis/workspace.ts";
import { isUsableName, lastPart } from "../core/asset-names.ts";
import { locationOf } from "../core/server.ts";
import { mentionsAt } from "../navigation/mentions.ts";
import { clashOf, namesakeStep } from "./clashes.ts";
import { doubtsOf, lineName, spanAfter } from "./doubts.ts";
import { respelled } from "./names.ts";
import { sharedTextOf } from "./shared-text.ts";
import { sideEffectOf } from "./trial.ts";
import { nameIn, usesAt, usesOf, type AssetUses } from "./uses.ts";

export type Renaming =
  | { edit: WorkspaceEdit; notice: string; doubts: Span[]; rename: AssetRename }
  | { refusal: string };

interface Target {
  analysis: Analysis;
  asset: ResolvedAsset;
  uses: AssetUses;
  /** The name under the cursor. */
  at: Place;
}

export function prepareRename(
  workspace: Workspace,
  file: string,
  position: Position,
): { range: Range; placeholder: string } | null {
  const target = targetAt(workspace, file, position);
  if (!target) return null;
  return { range: locationOf(spanOf(target.at)).range, placeholder: lastPart(target.asset.key) };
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
  const { analysis, asset, uses } = target;
  const newKey = assetKey([...asset.spec.key.parts.slice(0, -1), newName]);
  const refusal = objection(workspace, target, newName, newKey);
  if (refusal) return { refusal };

  const holders = uses.reach.filter(
    ({ repository: { assetsByKey, checks } }) =>
      assetsByKey.has(asset.key) || checks.some(({ check }) => check.asset.key === asset.key),
  );
  const changes: Record<string, TextEdit[]> = {};
  for (const at of uses.places) {
    const { uri, range } = locationOf(spanOf(at));
    (changes[uri] ??= []).push({ range, newText: newName });
  }
  return {
    edit: { changes },
    notice: `The run history and stored data of ${asset.key} stay under that key. ${newKey} starts with none.`,
    doubts: doubtsOf(workspace, analysis, uses).map((at) => spanAfter(at, uses.places, newName)),
    rename: {
      locations: holders.map((each) => each.analysis.location),
      from: asset.key,
      to: newKey,
      ops: uses.ops.map((op) => [op.text, respelled(op, newName)]),
      jobs: holders.flatMap(({ repository }) =>
        repository.jobs.flatMap(({ definition }) => definition.name ?? []),
      ),
    },
  };
}

function targetAt(workspace: Workspace, file: string, position: Position): Target | undefined {
  const found = mentionsAt(workspace, file, position);
  const mention = found?.mentions.find(
    ({ subject, isVariable }) => subject.is === "asset" && !isVariable,
  );
  // A variable is the asset's only if the name ties them. Any other is Python's to rename.
  if (!found || !mention) {
    const { uses, at } = usesAt(workspace, file, position) ?? {};
    return uses && at && targetOf(uses, at);
  }
  const key = mention.subject.name as AssetKey;
  const at = nameIn(mention.at, lastPart(key));
  const target = at && targetOf(usesOf(workspace, found.analysis, key), at);
  // So is the function of a dlt resource.
  const isResource = mention.defines && target?.asset.spec.integration && file.endsWith(".py");
  return isResource ? undefined : target;
}

/** The location that computes the asset has its presets, and not one that only declares it. */
function targetOf(uses: AssetUses, at: Place): Target | undefined {
  const targets = uses.reach.flatMap(({ analysis, repository }) =>
    (repository.assetsByKey.get(uses.key) ?? []).map((asset) => ({ analysis, asset, uses, at })),
  );
  return targets.find(({ asset }) => asset.definition) ?? targets[0];
}

function objection(
  workspace: Workspace,
  { analysis, asset, uses }: Target,
  newName: string,
  newKey: AssetKey,
): string | undefined {
  const byHand = (reason: string): string =>
    `The key ${asset.key} has to be renamed by hand: ${reason}.`;
  if (!isUsableName(newName)) {
    return `"${newName}" cannot name an asset. Use letters, digits and underscores, and no reserved word.`;
  }
  if (asset.spec.integration) return byHand(`it comes from ${asset.spec.integration}`);
  const name = lastPart(asset.key);
  const broken = workspace.texts.brokenFiles().find((file) => workspace.text(file)?.includes(name));
  if (broken)
    return `${baseName(broken)} has a syntax error. Fix it first, so that no reference is missed.`;
  const computed = uses.mentions.find(({ at }) => !nameIn(at, name));
  if (computed) return byHand(`it is computed from ${lineName(computed.at)}`);
  const shared = sharedTextOf(workspace, uses);
  if (shared) return byHand(shared);
  const step = namesakeStep(uses);
  if (step) return byHand(`run config may also mean the step at ${lineName(step)}`);
  const clash = clashOf(workspace, analysis, uses, newKey);
  if (clash) return clash;
  const changed = sideEffectOf(workspace, uses, newKey);
  return changed && `Renaming ${asset.key} to ${newKey} would also change ${changed}.`;
}
