/** Jobs that select assets which do not exist. */
import { assetKey } from "../../../common/model/asset-key.ts";
import { listNames } from "../../../common/model/config/describe.ts";
import type { Key } from "../../analysis/dagster/model.ts";
import type { LocationContext } from "../core/context.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";
import { respell } from "./inputs.ts";
import { KeyIndex } from "./key-index.ts";

export function unknownSelectedAssets(context: LocationContext): Finding[] {
  const { jobs, assetsByKey } = context.repository;
  if (!context.knowsAllAssets) return [];
  const index = new KeyIndex(assetsByKey);
  const unknown = jobs.flatMap(({ named }) => named.filter(({ key }) => !assetsByKey.has(key)));
  return unknown.map((key) => unknownAsset(context, index, key));
}

function unknownAsset(context: LocationContext, index: KeyIndex, key: Key): Finding {
  const fault = `The job selects \`${key.parts.join("/")}\`, and no asset in these definitions has that key.`;
  if (key.parts.every((part) => context.repository.assetsByKey.has(assetKey([part])))) {
    const advice = `A list here is the parts of one key, so give ${listNames(key.parts, "and")} as separate arguments.`;
    return finding("unknown-selected-asset", key.at, `${fault} ${advice}`);
  }
  const meant = index.namesakes(key)[0] ?? index.nearest(key);
  return finding(
    "unknown-selected-asset",
    key.at,
    fault + didYouMean(meant),
    respell(context, key, meant),
  );
}
