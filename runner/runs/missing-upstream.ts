import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Graph } from "../../common/model/graph.ts";
import type { Target } from "../python/contract/calls.ts";
import type { Worker } from "../python/worker.ts";

/** Walks upstream until it meets data. An asset `fits` if it can join the target's run. */
export async function missingUpstream(
  host: Worker,
  graph: Graph,
  target: Target,
): Promise<{ key: AssetKey; fits: boolean }[]> {
  const assets = new Map(graph.assets.map((asset) => [asset.key, asset]));
  const partitioning = (key: AssetKey): string | undefined => assets.get(key)?.partitions?.summary;
  const seen = new Set(target.assets);
  const ours = [...seen].map(partitioning).find((summary) => summary !== undefined);
  const partition = target.partition?.kind === "key" ? target.partition.key : undefined;
  const missing: { key: AssetKey; fits: boolean }[] = [];

  for (let frontier = [...seen]; frontier.length > 0;) {
    const parents = [...new Set(frontier.flatMap((key) => assets.get(key)?.deps ?? []))].filter(
      (key) => !seen.has(key) && assets.get(key)?.execution === "materializable",
    );
    const alike = parents.filter((key) => ours !== undefined && partitioning(key) === ours);
    const others = parents.filter((key) => !alike.includes(key));
    const present = new Set([
      ...(await host.call("materialized", { assets: alike, partition })),
      ...(await host.call("materialized", { assets: others })),
    ]);
    frontier = [];
    for (const key of parents) {
      seen.add(key);
      if (present.has(key)) continue;
      const fits = alike.includes(key) || partitioning(key) === undefined;
      missing.push({ key, fits });
      if (fits) frontier.push(key);
    }
  }
  return missing;
}
