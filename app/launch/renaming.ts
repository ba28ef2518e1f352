/** Takes presets, remembered choices and the last launch along when an asset is renamed. */
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { uniqueBy } from "../../common/collections.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { locationId, type CodeLocation } from "../../common/model/code-location.ts";
import type { CheckKey } from "../../common/model/graph.ts";
import { JsonObject } from "../../common/model/json.ts";
import type { RunSpec, Selection } from "../../common/model/run.ts";
import { presetsFolder } from "../../common/project/presets-folder.ts";
import type { AssetRename } from "../../common/protocol/language-server.ts";
import type { Move, SavedLaunches } from "../../language-server/features/core/server.ts";
import { choicesOf, forgetChoices, rememberedIn, storeChoices, type Remembered } from "./memory.ts";
import { nameOfSlug, renamedInQuery, renamedName, slugOfName } from "./selection.ts";

export const savedLaunches: SavedLaunches = { presetMoves, followRename };

export function renamedSpec(spec: RunSpec, rename: AssetRename): RunSpec {
  if (!rename.locations.some((each) => locationId(each) === locationId(spec.location))) return spec;
  return {
    ...spec,
    selection: renamedSelection(spec.selection, rename),
    config: spec.config && withOpsRenamed(spec.config, rename),
  };
}

function renamedSelection(selection: Selection, { from, to }: AssetRename): Selection {
  const key = (each: AssetKey): AssetKey => (each === from ? to : each);
  const check = (each: CheckKey): CheckKey => ({ ...each, asset: key(each.asset) });
  switch (selection.kind) {
    case "assets":
      return { ...selection, keys: selection.keys.map(key) };
    case "query":
      return { ...selection, query: renamedInQuery(selection.query, from, to) };
    case "checks":
      return { ...selection, checks: selection.checks.map(check) };
    case "job":
      return {
        ...selection,
        assets: selection.assets?.map(key),
        checks: selection.checks?.map(check),
      };
  }
}

function presetMoves(rename: AssetRename): Move[] {
  const moves = rename.locations.flatMap((location) => {
    const folder = presetsFolder(location.root);
    const slugs = existsSync(folder) ? readdirSync(folder) : [];
    // A slug that ends in a digest cannot be read back, but its selection may have been launched.
    const launched = subjectsIn(location, rename).flatMap(({ isJob, name }) => (isJob ? [] : name));
    const names = [rename.from, ...launched, ...slugs.map(nameOfSlug)];
    return names.flatMap((name) => {
      const [old, renamed] = [slugOfName(name), renamedName(name, rename.from, rename.to)];
      if (renamed === name || !slugs.includes(old) || rename.jobs.includes(old)) return [];
      return movesInto(join(folder, old), join(folder, slugOfName(renamed)));
    });
  });
  return uniqueBy(moves, ({ from }) => from);
}

/** An earlier asset of the new name may have left presets, and none is overwritten. */
function movesInto(from: string, to: string): Move[] {
  if (!existsSync(to)) return [{ from, to }];
  return readdirSync(from)
    .map((name) => ({ from: join(from, name), to: join(to, name) }))
    .filter((move) => !existsSync(move.to));
}

function followRename(rename: AssetRename): void {
  for (const subject of rename.locations.flatMap((each) => subjectsIn(each, rename))) {
    const { partition, config } = choicesOf(subject);
    const name = subject.isJob ? subject.name : renamedName(subject.name, rename.from, rename.to);
    storeChoices(
      { ...subject, name },
      { partition, config: config && withOpsRenamed(config, rename) },
    );
    if (name !== subject.name) forgetChoices(subject);
  }
}

function subjectsIn(location: CodeLocation, { from, jobs }: AssetRename): Remembered[] {
  return rememberedIn(location, [
    { location, isJob: false, name: from },
    ...jobs.map((name) => ({ location, isJob: true, name })),
  ]);
}

function withOpsRenamed(config: JsonObject, rename: AssetRename): JsonObject {
  const { data: ops } = JsonObject.safeParse(config.ops);
  if (!ops) return config;
  const names = new Map(rename.ops);
  const entries = Object.entries(ops).map(
    ([name, value]) => [names.get(name) ?? name, value] as const,
  );
  return { ...config, ops: Object.fromEntries(entries) };
}
