/** Which edges and cards stand out, so that the eye can follow a card's lineage. */
import { reach } from "../../common/model/selection/evaluate.ts";
import type { Edge } from "./diagram.ts";

export type Emphasis = "near" | "lineage" | "plain" | "faded";

export type Neighbours = Record<"upstream" | "downstream", (id: string) => string[]>;

export interface Trace {
  ofCard: (id: string) => Emphasis;
  ofEdge: (edge: Edge) => Emphasis;
}

export function neighboursBy(edges: Edge[]): Neighbours {
  const arriving = Map.groupBy(edges, ({ to }) => to);
  const leaving = Map.groupBy(edges, ({ from }) => from);
  return {
    upstream: (id) => arriving.get(id)?.map(({ from }) => from) ?? [],
    downstream: (id) => leaving.get(id)?.map(({ to }) => to) ?? [],
  };
}

/**
 * A selection keeps its whole lineage and fades the rest. The card that is pointed at only lights
 * its own edges, since a picture that faded under a passing mouse would flicker.
 */
export function traceOf(
  neighbours: Neighbours,
  selected: ReadonlySet<string>,
  pointed: string | undefined,
): Trace {
  const above = new Set([...selected, ...reach(selected, neighbours.upstream, Infinity)]);
  const below = new Set([...selected, ...reach(selected, neighbours.downstream, Infinity)]);
  const centre = pointed ?? (selected.size === 1 ? [...selected][0] : undefined);
  const near = new Set(
    centre ? [centre, ...neighbours.upstream(centre), ...neighbours.downstream(centre)] : [],
  );
  const rest = selected.size > 0 ? "faded" : "plain";
  return {
    ofCard: (id) => (near.has(id) ? "near" : above.has(id) || below.has(id) ? "lineage" : rest),
    ofEdge({ from, to }) {
      if (from === centre || to === centre) return "near";
      return above.has(to) || below.has(from) ? "lineage" : rest;
    },
  };
}
