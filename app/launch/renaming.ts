/** Takes presets and remembered choices along when an asset is renamed. */
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { JsonObject } from "../../common/model/json.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { presetsFolder } from "../../common/project/presets-folder.ts";
import type { AssetRename, SavedLaunches } from "../../language-server/features/core/server.ts";
import { choicesOf, forgetChoices, rememberedIn, storeChoices } from "./memory.ts";
import { renamedSelection, selectionOfSlug, selectionSlug } from "./selection.ts";

export const savedLaunches: SavedLaunches = { presetMoves, followRename };

function presetMoves({ location, from, to, jobs }: AssetRename): { from: string; to: string }[] {
  const folder = presetsFolder(location.root);
  const slugs = existsSync(folder) ? readdirSync(folder) : [];
  return slugs.flatMap((slug) => {
    const renamed = jobs.includes(slug)
      ? undefined
      : renamedSelection(selectionOfSlug(slug), from, to);
    const target =
      renamed && selectionSlug({ kind: "assets", keys: renamed.split(", ") as AssetKey[] });
    return target && !slugs.includes(target)
      ? { from: join(folder, slug), to: join(folder, target) }
      : [];
  });
}

function followRename({ location, from, to, ops, jobs }: AssetRename): void {
  const likely = [
    { location, isJob: false, name: from },
    ...jobs.map((name) => ({ location, isJob: true, name })),
  ];
  for (const subject of rememberedIn(location, likely)) {
    const { partition, config } = choicesOf(subject);
    const name = subject.isJob ? undefined : renamedSelection(subject.name, from, to);
    storeChoices(
      { ...subject, name: name ?? subject.name },
      { partition, config: config && withOpsRenamed(config, ops) },
    );
    if (name !== undefined) forgetChoices(subject);
  }
}

function withOpsRenamed(config: JsonObject, names: AssetRename["ops"]): JsonObject {
  const { data: ops } = JsonObject.safeParse(config.ops);
  if (!ops) return config;
  const entries = Object.entries(ops).map(
    ([name, value]) => [names.get(name) ?? name, value] as const,
  );
  return { ...config, ops: Object.fromEntries(entries) };
}
