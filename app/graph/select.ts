/** Applies a selection to a graph, with no Python. */
import { addTo } from "../../common/collections.ts";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Asset, Graph } from "../../common/model/graph.ts";
import { attributeValues, selectAssets } from "../../common/model/selection/evaluate.ts";
import type { AssetQuery } from "../../common/model/selection/query.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import { clausesOf } from "../locations/definer.ts";

export function assetNamed({ assets }: Graph, key: string): Asset {
  const asset = assets.find((each) => each.key === key);
  if (asset) return asset;
  const choices = assets.map((each) => each.key);
  throw refusal("unknown-asset", { asset: key }, { given: key, choices });
}

/** The selected assets, with their checks, the jobs that hold any of them, and those jobs' triggers. */
export function narrowGraph(graph: Graph, selection: string | undefined): Graph {
  if (selection === undefined) return graph;
  const keys = selectedKeys(graph, selection);
  const jobs = graph.jobs.flatMap((job) => {
    if (job.kind !== "assets") return [];
    const assets = job.assets.filter((key) => keys.has(key));
    return assets.length > 0 ? { ...job, assets } : [];
  });
  const names = new Set(jobs.map(({ name }) => name));
  return {
    ...graph,
    assets: graph.assets.filter(({ key }) => keys.has(key)),
    checks: graph.checks.filter(({ asset }) => keys.has(asset)),
    jobs,
    schedules: graph.schedules.filter(({ job }) => job !== undefined && names.has(job)),
    sensors: graph.sensors.filter(
      (sensor) =>
        sensor.jobs.some((job) => names.has(job)) ||
        sensor.covers?.some(({ asset }) => keys.has(asset)),
    ),
  };
}

function selectedKeys(graph: Graph, selection: string): Set<AssetKey> {
  const byKey = new Map(graph.assets.map((asset) => [asset.key, asset]));
  const children = new Map<AssetKey, AssetKey[]>();
  for (const { key, deps } of graph.assets) for (const dep of deps) addTo(children, dep, key);
  const selectable = {
    keys: [...byKey.keys()],
    parentsOf: (key: AssetKey) => byKey.get(key)?.deps ?? [],
    childrenOf: (key: AssetKey) => children.get(key) ?? [],
    valuesOf: (key: AssetKey, name: string) => {
      const asset = byKey.get(key);
      return asset ? attributeValues(asset, name) : [];
    },
  };
  const keys = clausesOf(selection).flatMap((clause) => {
    for (const key of keysNamedIn(clause)) if (!byKey.has(key)) assetNamed(graph, key);
    const selected = selectAssets(selectable, clause);
    if (!selected) throw refusal("unreadable-selection", { clause: selection });
    return [...selected];
  });
  if (keys.length === 0 && byKey.size > 0)
    throw refusal("unmatched-selection", { clause: selection });
  return new Set(keys);
}

function keysNamedIn(query: AssetQuery): AssetKey[] {
  if (query.is === "keys") return query.keys.map(({ key }) => key);
  if ("left" in query) return [...keysNamedIn(query.left), ...keysNamedIn(query.right)];
  return "of" in query ? keysNamedIn(query.of) : [];
}
