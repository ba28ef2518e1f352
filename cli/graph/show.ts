/** The work of `daglens graph`. */
import { resolve } from "node:path";
import { combineGraphs } from "../../app/graph/combine.ts";
import { readGraphs } from "../../app/graph/read.ts";
import { labelsOf } from "../../app/locations/labels.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import type { Graph } from "../../common/model/graph.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { ProjectFlags, PythonFlags } from "../flags/project.ts";
import { resolveLocations } from "../locations.ts";
import { runtimeFor, thisCommand, withRunner } from "../runner.ts";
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
  const graphs = await (flags.loaded
    ? loadGraphs(locations, flags)
    : readGraphs({ ...thisCommand, folder: top, locations }));
  if (flags.json) printJson(graphAsJson(combineGraphs(graphs), top));
  else if (flags.mermaid) console.log(graphAsMermaid(combineGraphs(graphs)));
  else {
    const labels = labelsOf(locations);
    const trees = graphs.map((graph, index) => graphAsTree(labels[index] ?? "", graph, top));
    console.log(trees.join("\n\n"));
  }
}

async function loadGraphs(locations: CodeLocation[], flags: PythonFlags): Promise<Graph[]> {
  const load = (location: CodeLocation): Promise<Graph> =>
    withRunner(location.root, async (runner) =>
      valueOf(await runner.calls.load({ location, runtime: await runtimeFor(location, flags) })),
    );
  const graphs: Graph[] = [];
  for (const location of locations) graphs.push(await load(location));
  return graphs;
}
