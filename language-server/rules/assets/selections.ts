/** Jobs that select assets which do not exist. */
import { listNames } from "../../../common/model/config/describe.ts";
import { nearest } from "../../../common/model/nearest.ts";
import type { Key } from "../../analysis/dagster/model.ts";
import type { LocationContext } from "../context.ts";
import { didYouMean, finding, type Finding } from "../finding.ts";
import { respell } from "./inputs.ts";

// Each suggestion is a pass over all keys.
const maxSuggestions = 50;

export function unknownSelectedAssets(context: LocationContext): Finding[] {
  const { jobs, assetsByKey } = context.repository;
  if (!context.knowsAllAssets) return [];
  const unknown = jobs.flatMap(({ named }) => named.filter(({ key }) => !assetsByKey.has(key)));
  return unknown.map((key, count) => unknownAsset(context, key, count < maxSuggestions));
}

function unknownAsset(context: LocationContext, key: Key, suggests: boolean): Finding {
  const keys = suggests ? [...context.repository.assetsByKey.keys()] : [];
  const fault = `The job selects \`${key.parts.join("/")}\`, and no asset in these definitions has that key.`;
  if (key.parts.length > 1 && key.parts.every((part) => keys.some((other) => other === part))) {
    const advice = `A list here is the parts of one key, so give ${listNames(key.parts, "and")} as separate arguments.`;
    return finding("unknown-selected-asset", key.at, `${fault} ${advice}`);
  }
  const meant = keys.find((other) => other.endsWith(`/${key.key}`)) ?? nearest(key.key, keys);
  return finding(
    "unknown-selected-asset",
    key.at,
    fault + didYouMean(meant),
    respell(context, key, meant),
  );
}
