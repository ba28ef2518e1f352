import type { Graph } from "../../common/model/graph.ts";
import { dedent } from "../analysis/syntax/strings.ts";
import { workspaceOf } from "./workspace.ts";

export type Sources = string | Record<string, string>;

/** A lone text is a definitions.py that has Dagster imported as `dg`. */
export function filesOf(sources: Sources): Record<string, string> {
  if (typeof sources !== "string") return sources;
  return { "definitions.py": `import dagster as dg\n${dedent(sources)}` };
}

export async function graphOf(sources: Sources, variables?: Record<string, string>) {
  const { locations } = await workspaceOf(filesOf(sources), variables);
  if (locations.length !== 1) throw new Error(`Found ${locations.length} code locations.`);
  return locations[0]!.graph;
}

/** Each defined asset as `key` or `key < dep dep`, and each opaque node as `? reason`. */
export function lineageOf({ assets, unknown }: Graph) {
  return [
    ...assets
      .filter(({ span }) => span)
      .map(({ key, deps }) => (deps.length > 0 ? `${key} < ${deps.toSorted().join(" ")}` : key))
      .sort(),
    ...unknown.map(({ reason }) => `? ${reason}`),
  ];
}

export async function lineage(sources: Sources, variables?: Record<string, string>) {
  return lineageOf(await graphOf(sources, variables));
}
