import type { Graph } from "../../common/model/graph.ts";

/** An asset that one location only names is replaced by the one that another defines. */
export function combineGraphs(graphs: Graph[]): Graph {
  const assets = graphs.flatMap((graph) => graph.assets);
  const defined = assets.filter(({ execution }) => execution !== "external");
  return {
    assets: [...new Map([...assets, ...defined].map((asset) => [asset.key, asset])).values()],
    checks: graphs.flatMap(({ checks }) => checks),
    jobs: graphs.flatMap(({ jobs }) => jobs),
    schedules: graphs.flatMap(({ schedules }) => schedules),
    sensors: graphs.flatMap(({ sensors }) => sensors),
    resources: graphs.flatMap(({ resources }) => resources),
    unknown: graphs.flatMap(({ unknown }) => unknown),
  };
}
