/** What a click leaves unsaid: the partition and the config that were last used. */
import { lastAttemptedPartition, type AssetStatus } from "../../common/model/asset-status.ts";
import type { Graph } from "../../common/model/graph.ts";
import type { PartitionChoice, RunSpec } from "../../common/model/run.ts";
import { rememberedChoices } from "./memory.ts";
import { selectedAssets, type Target } from "./selection.ts";

/** What is known of the code location just now. */
export interface Known {
  graph: Graph | undefined;
  statuses: AssetStatus[];
}

export function withDefaults(known: Known, spec: RunSpec): RunSpec {
  const config = spec.config ?? (spec.configFiles ? undefined : rememberedChoices(spec).config);
  return { ...spec, partition: spec.partition ?? defaultPartition(known, spec), config };
}

/** For assets it comes from history, as the lens's title does, so that a click runs what the lens says. */
export function defaultPartition({ graph, statuses }: Known, target: Target): PartitionChoice {
  const selected = new Set(selectedAssets(target.selection));
  if (selected.size === 0) return rememberedChoices(target).partition ?? { kind: "latest" };
  // An unpartitioned asset has a partition in its history if a partitioned job built it.
  const partitioned = new Set(
    graph?.assets.flatMap(({ key, partitions }) => (partitions && selected.has(key) ? key : [])),
  );
  const key = lastAttemptedPartition(statuses.filter((status) => partitioned.has(status.key)));
  return key === undefined ? { kind: "latest" } : { kind: "key", key };
}
