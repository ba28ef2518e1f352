/** Dagster 0.11 and 0.12 define no assets, so a snapshot holds those that its runs have written. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Asset, Graph } from "../../common/model/graph.ts";
import type { RunEvent } from "../../common/model/run-event.ts";
import { opName } from "../../common/model/step.ts";

type Solid = NonNullable<Asset["inferred"]>;

/** Adds the assets that a run wrote, and those that it read. */
export function withLineage(graph: Graph, events: RunEvent[]): Graph {
  const assets = new Map(graph.assets.map((asset) => [asset.key, asset]));
  const ran = new Set(events.flatMap(({ step }) => (step ? opName(step) : [])));
  const solids = solidsOf(graph);
  const written = new Map<AssetKey, { solid: Solid; deps: Set<AssetKey> }>();

  for (const event of events) {
    if (event.type !== "materialized" || !event.lineage) continue;
    const { parents, ...solid } = event.lineage;
    const upstream = solids.get(idOf(solid))?.upstream;
    if (!upstream) continue;
    // An input from config has no parent, so part of a pipeline shows only part of the lineage.
    const earlier = upstream.every((op) => ran.has(op)) ? [] : assets.get(event.asset)?.deps;
    const deps = written.get(event.asset)?.deps ?? new Set(earlier);
    written.set(event.asset, { solid, deps });
    for (const parent of parents) {
      deps.add(parent);
      if (!assets.has(parent)) assets.set(parent, inferredAsset(parent, solid, "external"));
    }
  }
  for (const [key, { solid, deps }] of written) {
    assets.set(key, { ...inferredAsset(key, solid, "materializable"), deps: [...deps].sort() });
  }
  return keepLineage({ ...graph, assets: [] }, { ...graph, assets: [...assets.values()] });
}

/** Carries inferred assets into a newly loaded graph, for as long as their solids exist. */
export function keepLineage(loaded: Graph, earlier: Graph | undefined): Graph {
  const solids = solidsOf(loaded);
  const kept = (earlier?.assets ?? []).flatMap((asset) => {
    const solid = asset.inferred && solids.get(idOf(asset.inferred));
    if (!solid) return [];
    return asset.execution === "external" ? asset : { ...asset, ...solid.definition };
  });
  const named = new Set(kept.flatMap(({ deps }) => deps));
  const assets = kept.filter(({ key, execution }) => execution !== "external" || named.has(key));
  const keys = new Set(assets.map(({ key }) => key));
  const linked = assets.map((asset) => ({ ...asset, deps: asset.deps.filter((k) => keys.has(k)) }));
  return { ...loaded, assets: [...loaded.assets, ...linked] };
}

function inferredAsset(key: AssetKey, inferred: Solid, execution: Asset["execution"]): Asset {
  const none = { deps: [], kinds: [], owners: [], tags: {}, resources: [] };
  return { key, execution, inferred, group: inferred.job, ...none };
}

interface KnownSolid {
  definition: Pick<Asset, "span" | "description">;
  upstream: string[];
}

function solidsOf({ jobs }: Graph): Map<string, KnownSolid> {
  const solids = new Map<string, KnownSolid>();
  for (const job of jobs) {
    if (job.kind !== "ops" || !job.pipeline) continue;
    for (const { name: op, span, description } of job.ops) {
      solids.set(idOf({ job: job.name, op }), { definition: { span, description }, upstream: [] });
    }
    for (const { from, to } of job.edges) {
      solids.get(idOf({ job: job.name, op: to }))?.upstream.push(from);
    }
  }
  return solids;
}

function idOf({ job, op }: Solid): string {
  return `${job} ${op}`;
}
