/** The work of `daglens graph`. */
import { resolve } from "node:path";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Graph } from "../../common/model/graph.ts";
import { openWorkspace } from "../../language-server/open.ts";
import { Refusal } from "../exit.ts";
import type { ProjectFlags, PythonFlags } from "../flags/project.ts";
import { labelsOf } from "../location-labels.ts";
import { resolveLocations } from "../locations.ts";
import { runtimeFor, valueOf, withRunner } from "../runner.ts";
import { printJson } from "../terminal/print.ts";
import { graphAsJson } from "./json.ts";
import { graphAsMermaid } from "./mermaid.ts";
import { graphAsTree } from "./tree.ts";

export interface GraphFlags extends ProjectFlags {
  loaded?: boolean;
  json?: boolean;
  mermaid?: boolean;
}

export async function showGraph(folder: string, flags: GraphFlags): Promise<void> {
  const top = resolve(folder);
  const locations = await resolveLocations(flags, top);
  const graphs = await (flags.loaded ? loadGraphs(locations, flags) : readGraphs(top, locations));
  if (flags.json) printJson(graphAsJson(combine(graphs), top));
  else if (flags.mermaid) console.log(graphAsMermaid(combine(graphs)));
  else {
    const labels = labelsOf(locations);
    const trees = graphs.map((graph, index) => graphAsTree(labels[index] ?? "", graph, top));
    console.log(trees.join("\n\n"));
  }
}

async function loadGraphs(locations: CodeLocation[], flags: PythonFlags): Promise<Graph[]> {
  const load = (location: CodeLocation): Promise<Graph> =>
    withRunner(location.root, async (runner) =>
      valueOf(await runner.calls.load({ location, runtime: runtimeFor(location, flags) })),
    );
  const graphs: Graph[] = [];
  for (const location of locations) graphs.push(await load(location));
  return graphs;
}

async function readGraphs(top: string, locations: CodeLocation[]): Promise<Graph[]> {
  const workspace = await openWorkspace({ folders: [top], locations });
  const [only, other] = workspace.locations;
  if (only && !other && only.modules().size === 0 && only.graph.unknown[0]) {
    throw new Refusal(`The definitions cannot be read: ${only.graph.unknown[0].reason}.`);
  }
  return workspace.locations.map(({ graph }) => graph);
}

/** An asset that one location only names is replaced by the one that another defines. */
function combine(graphs: Graph[]): Graph {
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
