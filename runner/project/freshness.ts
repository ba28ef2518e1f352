/** Asks Dagster for the deadlines that follow from each new materialization, or changed policy. */
import { latestBuild } from "../../common/model/asset-status.ts";
import type { Clerk } from "../python/roles.ts";
import { freshnessPolicies } from "../status/freshness.ts";
import type { History } from "../store/history.ts";

// A run that is ending may be waiting for the clerk.
const assetsPerCall = 100;

/** Returns whether there were any. */
export async function refreshDeadlines(clerk: Clerk, history: History): Promise<boolean> {
  const { assets } = history;
  const wanted = [...freshnessPolicies(history)].flatMap(([asset, { recipe }]) => {
    const build = latestBuild(assets.cachedStatus(asset));
    return build && !assets.deadlines(asset, recipe) ? { asset, recipe, at: build.at } : [];
  });
  for (let start = 0; start < wanted.length; start += assetsPerCall) {
    const some = wanted.slice(start, start + assetsPerCall);
    const policies = Object.fromEntries(some.map(({ asset, recipe }) => [asset, recipe]));
    const found = await clerk.call("freshnessDeadlines", { policies });
    history.transaction(() => {
      for (const { asset, recipe, at } of some)
        assets.setDeadlines(asset, at, recipe, found[asset] ?? {});
    });
  }
  return wanted.length > 0;
}
