/** A graph's assets, arranged for look-up and for walking. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Asset, Check, Graph } from "../../common/model/graph.ts";
import { reach } from "../../common/model/selection/evaluate.ts";

type Direction = "upstream" | "downstream";

export interface AssetNode {
  key: AssetKey;
  asset: Asset;
  upstream: AssetKey[];
  downstream: AssetKey[];
  checks: Check[];
  /** The schedules, sensors and automation condition that run it, in words. */
  triggers: string[];
}

export type AssetIndex = ReadonlyMap<AssetKey, AssetNode>;

export function indexAssets(graph: Graph): AssetIndex {
  const index = new Map<AssetKey, AssetNode>();
  for (const asset of graph.assets) {
    const triggers = asset.automation === undefined ? [] : [`automation: ${asset.automation}`];
    const { key } = asset;
    index.set(key, { key, asset, upstream: [], downstream: [], checks: [], triggers });
  }
  for (const node of index.values()) {
    // An asset may read its own earlier partitions, which is no edge to draw.
    node.upstream = [...new Set(node.asset.deps)].filter((k) => k !== node.key && index.has(k));
    for (const key of node.upstream) index.get(key)?.downstream.push(node.key);
  }
  for (const check of graph.checks) index.get(check.asset)?.checks.push(check);
  for (const job of graph.jobs) {
    if (job.kind !== "assets") continue;
    const triggers = triggersOf(graph, job.name);
    for (const key of job.assets) index.get(key)?.triggers.push(...triggers);
  }
  return index;
}

function triggersOf({ schedules, sensors }: Graph, job: string): string[] {
  return [
    ...schedules.filter((each) => each.job === job).map(({ name }) => `schedule: ${name}`),
    ...sensors.filter((each) => each.jobs.includes(job)).map(({ name }) => `sensor: ${name}`),
  ];
}

/** What lies within `depth` edges of `from`, nearest first, without `from` itself. */
export function reachIn(
  index: AssetIndex,
  from: Iterable<AssetKey>,
  direction: Direction,
  depth = Infinity,
): AssetKey[] {
  const starts = new Set(from);
  const reached = reach(starts, (key) => index.get(key)?.[direction] ?? [], depth);
  return [...reached].filter((key) => !starts.has(key));
}

export function isRunnable(node: AssetNode | undefined): boolean {
  return node?.asset.execution === "materializable";
}
