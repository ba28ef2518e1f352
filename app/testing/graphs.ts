import type { AssetKey } from "../../common/model/asset-key.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Asset, Graph } from "../../common/model/graph.ts";

export const keys = (...names: string[]) => names as AssetKey[];

export function locationIn(root: string): CodeLocation {
  const target = { kind: "module", name: "definitions" } as const;
  return { name: "definitions", root, workingDirectory: root, target };
}

export function asset(key: string, more: Partial<Asset> = {}): Asset {
  const empty = { deps: [], kinds: [], owners: [], tags: {}, resources: [] };
  return { ...empty, key: key as AssetKey, group: "default", execution: "materializable", ...more };
}

export function graph(parts: Partial<Graph>): Graph {
  const automation = { schedules: [], sensors: [] };
  return { assets: [], checks: [], jobs: [], resources: [], unknown: [], ...automation, ...parts };
}
