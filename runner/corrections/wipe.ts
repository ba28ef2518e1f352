/** Removes all that is on record for an asset, from the Dagster instance and from history. */
import * as z from "zod/mini";
import { assetKey, type AssetKey } from "../../common/model/asset-key.ts";
import type { AssetRecord } from "../../common/model/corrections.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { Runtime, Site } from "../../common/protocol/runtime.ts";
import type { Project } from "../project/project.ts";
import type { History } from "../store/history.ts";
import { correcting, type Correcting } from "./correcting.ts";

export function previewWipe(
  project: Project,
  { assets, ...site }: Site & { assets: string[] | "all" },
): Promise<AssetRecord[]> {
  return correcting(project, site.runtime, async (context) => {
    const recorded = await recordedAssets(context);
    if (assets === "all") return recordsOf(context.history, [...recorded]);
    const given = assets.flatMap((text) =>
      recorded.has(text as AssetKey) ? text : (keyInJson(text) ?? clausesOf(text)),
    ) as AssetKey[];
    const clauses = given.filter((clause) => !recorded.has(clause));
    const matched =
      clauses.length > 0
        ? await project.withDefinitions(site, (it) => it.call("matchAssets", { clauses }))
        : [];
    const keys = [...given, ...matched].filter((key) => recorded.has(key));
    return recordsOf(context.history, keys);
  });
}

export function wipeAssets(
  project: Project,
  { runtime, assets }: { runtime: Runtime; assets: AssetKey[] },
): Promise<AssetRecord[]> {
  return correcting(project, runtime, async (context) => {
    const { history, emit } = context;
    const recorded = await recordedAssets(context);
    const records = recordsOf(
      history,
      assets.filter((key) => recorded.has(key)),
    );
    await context.write(async (clerk) => {
      for (const { asset } of records) {
        const at = Date.now();
        await clerk.call("wipeAsset", { asset });
        // Dagster notes no wipe for an asset of which it has only the results of checks.
        history.wipe(asset, at);
        emit("onAssetsChanged", undefined);
      }
    });
    return records;
  });
}

async function recordedAssets({ python, catchUp, history }: Correcting): Promise<Set<AssetKey>> {
  await catchUp.now(python);
  const theirs = await (await python.clerk.get()).call("recordedAssets", {});
  return new Set([...theirs, ...history.assets.keys()]);
}

/** Refuses an asset that is being built, since the two stores time its next result differently. */
function recordsOf({ assets, activity }: History, keys: AssetKey[]): AssetRecord[] {
  return [...new Set(keys)].sort().map((asset) => {
    if (activity.on({ asset }).length > 0) throw refusal("record-in-use", { name: asset });
    return assets.record(asset);
  });
}

/** Dagster's own command takes a key as `["sales", "orders"]`. */
function keyInJson(text: string): AssetKey | undefined {
  try {
    return assetKey(z.array(z.string()).parse(JSON.parse(text)));
  } catch {
    return undefined;
  }
}

function clausesOf(query: string): string[] {
  return query.split(",").flatMap((clause) => clause.trim() || []);
}
