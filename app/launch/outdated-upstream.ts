import { latestBuild } from "../../common/model/asset-status.ts";
import type { RunSpec } from "../../common/model/run.ts";
import type { Known } from "./defaults.ts";

/** Adds the ancestors that are outdated or missing, short of those that could not share the run. */
export function withOutdatedUpstream({ graph, statuses }: Known, spec: RunSpec): RunSpec {
  if (spec.selection.kind !== "assets") return spec;
  const assets = new Map(graph?.assets.map((asset) => [asset.key, asset]));
  const statusOf = new Map(statuses.map((status) => [status.key, status]));
  const keys = new Set(spec.selection.keys);
  const kinds = new Set([undefined, ...[...keys].map((key) => assets.get(key)?.partitions?.kind)]);
  for (const key of keys) {
    for (const parent of assets.get(key)?.deps ?? []) {
      const [asset, status] = [assets.get(parent), statusOf.get(parent)];
      if (asset?.execution !== "materializable" || !kinds.has(asset.partitions?.kind)) continue;
      // A status tells of one partition, and the runner judges the one that is to run.
      if (asset.partitions ?? status?.outdated ?? !latestBuild(status)) keys.add(parent);
    }
  }
  return { ...spec, selection: { kind: "assets", keys: [...keys] } };
}
