/**
 * The search box of the lineage panel and the graph. A bare word finds keys that contain it. The
 * rest is Dagster's selection syntax, and works on unsaved code with no Python running.
 */
import type { AssetKey } from "../../common/model/asset-key.ts";
import { assetState } from "../../common/model/asset-state.ts";
import {
  attributeValues,
  selectAssets,
  type SelectableAssets,
} from "../../common/model/selection/evaluate.ts";
import { parseAssetQuery, plainKeys } from "../../common/model/selection/parse.ts";
import type { Statuses } from "../extension-link/live.ts";
import type { AssetIndex } from "./asset-index.ts";

type Matches = { keys: Set<AssetKey> } | { error: string };

export function filterAssets(index: AssetIndex, statuses: Statuses, text: string): Matches {
  const query = parseAssetQuery(text, {
    ...plainKeys,
    search: {
      attributes: ["status"],
      isKey: (key) => index.has(key as AssetKey),
      wordQuery: (word) => ({
        is: "attribute",
        name: "word",
        value: `*${word.toLowerCase()}*`,
        at: undefined,
      }),
    },
  });
  if (query.is === "unknown") return { error: query.reason ?? "" };
  const keys = selectAssets(selectable(index, statuses), query) ?? [];
  return { keys: new Set([...keys].filter((key) => index.has(key))) };
}

/** The query for an asset with all that is upstream and downstream of it. */
export function lineageQuery(key: string): string {
  return `+key:"${key}"+`;
}

function selectable(index: AssetIndex, statuses: Statuses): SelectableAssets {
  return {
    keys: [...index.keys()],
    parentsOf: (key) => index.get(key)?.upstream ?? [],
    childrenOf: (key) => index.get(key)?.downstream ?? [],
    valuesOf(key, name) {
      const asset = index.get(key)?.asset;
      if (!asset || name === "word") return [key.toLowerCase()];
      return name === "status"
        ? assetState(asset, statuses.get(key)).words.split(/,? /)
        : attributeValues(asset, name);
    },
  };
}
