/** A backfill's selection as a graph of parts: the least that one run can build. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Graph } from "../../common/model/graph.ts";
import { rangesOf, type KeyRange } from "../../common/model/key-ranges.ts";
import type { Subject } from "../../common/model/partitions.ts";
import type { Selection } from "../../common/model/run.ts";
import { upstreamFirst } from "../../common/model/upstream-first.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { LoadedDefinitions } from "../python/roles.ts";
import type { LocationPartitions } from "../store/partitions/catalogue.ts";
import { KeySet, noPartitions } from "../store/partitions/key-set.ts";
import { partitionedJob, trackOf } from "../store/partitions/subjects.ts";

export interface Part {
  name: string;
  /** One asset, several that cannot be built apart, or none for a job of ops. */
  assets: AssetKey[];
  subjects: Subject[];
  /** Undefined without partitions. */
  set?: string;
  keys: KeySet;
  /** Whether keys have two dimensions, as in `2026-01-01|north`. */
  multi: boolean;
  /** The most partitions in one run. */
  batch: number;
  /** To the parts that it reads, itself included if it reads its own earlier partitions. */
  edges: Edge[];
}

export type Edge = { parent: Part; asset: AssetKey } & (
  { kind: "same" | "all" } | { kind: "mapped"; mapping: Mapping }
);

export interface Mapping {
  /** For each of the child's keys, the parent's that it reads. */
  upstream(keys: string[]): Promise<string[][]>;
  downstream(parentKeys: string[]): Promise<string[]>;
}

export interface Loaded {
  definitions: LoadedDefinitions;
  graph: Graph;
  location: LocationPartitions;
}

/** Upstream first. The selection must be settled. */
export function partsOf(loaded: Loaded, selection: Selection): Part[] {
  if (selection.kind === "assets") return assetParts(loaded, selection.keys);
  if (selection.kind !== "job") return [];
  const job = loaded.graph.jobs.find(({ name }) => name === selection.name);
  if (job?.kind === "assets") return assetParts(loaded, selection.assets ?? job.assets);

  const partitioned = partitionedJob(loaded.location.layout, selection);
  if (!partitioned) throw refusal("job-not-partitioned", { name: selection.name ?? "The job" });
  const { name, set, partitionSet } = partitioned;
  const subjects = [{ job: trackOf(name, partitionSet) }];
  return [{ name, assets: [], subjects, ...keysOf(loaded, set), batch: 1, edges: [] }];
}

/** For each of the child's keys, the parent's that it reads. Not for a parent that is read whole. */
export async function readsOf(edge: Edge, keys: string[]): Promise<string[][]> {
  return edge.kind === "mapped" ? edge.mapping.upstream(keys) : keys.map((key) => [key]);
}

export function rangesIn({ keys, multi }: Part, includes: (key: string) => boolean): KeyRange[] {
  return rangesOf({ keys: keys.keys, multi }, includes);
}

export function readsItself(part: Part): boolean {
  return part.edges.some(({ parent }) => parent === part);
}

function assetParts(loaded: Loaded, selected: AssetKey[]): Part[] {
  const { layout } = loaded.location;
  const assets = new Map(loaded.graph.assets.map((asset) => [asset.key, asset]));
  const layouts = new Map(layout.assets.map((asset) => [asset.key, asset]));
  const bundles = new Map(
    layout.bundles.flatMap((bundle) => bundle.map((key) => [key, bundle[0]])),
  );
  const buildable = selected.filter((key) => assets.get(key)?.execution === "materializable");

  const partOf = new Map<AssetKey, Part>();
  for (const members of Map.groupBy(buildable, (key) => bundles.get(key) ?? key).values()) {
    const partitioned = members.map((key) => layouts.get(key)).find((found) => found);
    const part: Part = {
      name: members.join(", "),
      assets: members,
      subjects: members.map((asset) => ({ asset })),
      ...keysOf(loaded, partitioned?.set),
      batch: partitioned ? (partitioned.batch ?? Infinity) : 1,
      edges: [],
    };
    for (const key of members) partOf.set(key, part);
  }

  const depsOf = (key: AssetKey): AssetKey[] => assets.get(key)?.deps ?? [];
  for (const [key, part] of partOf) {
    const links = new Map(layouts.get(key)?.links.map(({ parent, link }) => [parent, link]));
    const deps = new Set(depsOf(key));
    // A rollup comes last even if what lies between it and the partitions is not selected.
    if (part.set === undefined) {
      for (const dep of deps) if (!partOf.has(dep)) depsOf(dep).forEach((far) => deps.add(far));
    }
    for (const asset of deps) {
      const parent = partOf.get(asset);
      const link = links.get(asset);
      if (!parent || (parent === part && link?.kind !== "mapped")) continue;
      if (link?.kind === "mapped") {
        const mapping = mappingOf(loaded, loaded.location.recipes(part.set ?? "", link));
        part.edges.push({ parent, asset, kind: "mapped", mapping });
      } else {
        part.edges.push({
          parent,
          asset,
          kind: link?.kind ?? (parent.set === part.set ? "same" : "all"),
        });
      }
    }
  }
  return upstreamFirst([...new Set(partOf.values())], ({ edges }) =>
    edges.map(({ parent }) => parent),
  );
}

export function keysOf(
  { location }: Loaded,
  set: string | undefined,
): Pick<Part, "set" | "keys" | "multi"> {
  if (set === undefined) return { keys: noPartitions, multi: false };
  const multi = location.layout.sets[set]?.kind === "multi";
  return { set, keys: location.keys(set) ?? new KeySet([]), multi };
}

/** Each key is asked about once, since mapping one takes Dagster about a millisecond. */
function mappingOf(
  { definitions }: Loaded,
  recipes: ReturnType<LocationPartitions["recipes"]>,
): Mapping {
  const known = new Map<string, string[]>();
  return {
    async upstream(keys) {
      const unknown = keys.filter((key) => !known.has(key));
      const reads = await definitions.call("upstreamKeys", { ...recipes, keys: unknown });
      unknown.forEach((key, index) => known.set(key, reads[index] ?? []));
      return keys.map((key) => known.get(key) ?? []);
    },
    downstream: async (keys) =>
      keys.length > 0 ? definitions.call("downstreamKeys", { ...recipes, keys }) : [],
  };
}
