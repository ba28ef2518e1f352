/** What pipelines add to the plain graph: launch choices, and inferred assets. */
import type { AssetKey } from "../../../common/model/asset-key.ts";
import type { Asset, Partitioning, Pipeline } from "../../../common/model/graph.ts";
import type { Partitions } from "../dagster/model.ts";
import { describePartitions } from "../dagster/partitions.ts";
import type { Repository, ResolvedJob } from "../dagster/repository.ts";
import { spanOf } from "../syntax/source.ts";

export function describePipeline({
  definition,
  partitionSets = [],
}: ResolvedJob): { pipeline: Pipeline; partitions?: Partitioning } | undefined {
  if (definition.kind !== "job" || !definition.pipeline) return undefined;
  const { modes, presets } = definition.pipeline;
  return {
    pipeline: {
      modes: modes.map(({ name }) => name),
      presets: presets.flatMap(({ name }) => name ?? []),
      partitionSets: namesOf(partitionSets),
    },
    partitions: describeSets(partitionSets),
  };
}

function namesOf(sets: Partitions[]): string[] {
  return sets.flatMap(({ set }) => set?.name ?? []);
}

function describeSets(sets: Partitions[]): Partitioning | undefined {
  const [first, other] = sets;
  if (other) return { kind: "unknown", summary: `partition sets ${namesOf(sets).join(", ")}` };
  return first && describePartitions(first);
}

/** An asset that several outputs write has the parents of them all, and belongs to the first. */
export function inferredAssets({ jobs }: Repository): Asset[] {
  const assets = new Map<AssetKey, Asset>();
  for (const { definition } of jobs) {
    if (definition.kind !== "job" || definition.name === undefined) continue;
    for (const { key, parents, step, solid } of definition.pipeline?.assets ?? []) {
      const asset = assets.get(key) ?? {
        key,
        deps: [],
        group: definition.name,
        execution: "materializable",
        kinds: [],
        owners: [],
        tags: {},
        resources: [...new Set(solid.resources.map((use) => use.key))],
        description: solid.description,
        span: spanOf(solid.at),
        inferred: { job: definition.name, op: step },
      };
      const deps = new Set([...asset.deps, ...parents.filter((parent) => parent !== key)]);
      assets.set(key, { ...asset, deps: [...deps] });
    }
  }
  return [...assets.values()];
}
