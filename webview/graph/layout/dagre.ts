/** The careful layout, for graphs small enough to read whole. */
import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel } from "@dagrejs/dagre";
import { boundsOf, grown, overlap, type Box } from "./geometry.ts";
import { framePadding, portOf, type Flow, type Placement, type Shape } from "./shape.ts";

export function placeWithDagre({ flow, cards, frames, edges }: Shape): Placement {
  const framed = frames.length > 0;
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>({ compound: framed });
  graph.setGraph({
    rankdir: flow === "right" ? "LR" : "TB",
    nodesep: 24,
    // dagre keeps this much between a frame's border and its neighbours.
    edgesep: framed ? 36 : 14,
    ranksep: flow === "right" ? 72 : 52,
  });
  for (const { id } of frames) graph.setNode(id, { width: 0, height: 0 });
  for (const { id, width, height } of cards) graph.setNode(id, { width, height });
  for (const { id, parent } of [...frames, ...cards]) if (parent) graph.setParent(id, parent);
  for (const { from, to } of edges) graph.setEdge(from, to, {});
  if (cards.length > 0) layout(graph);

  const boxes = new Map<string, Box>();
  for (const { id, width, height } of cards) {
    const { x = 0, y = 0 } = graph.node(id);
    boxes.set(id, { x: Math.round(x - width / 2), y: Math.round(y - height / 2), width, height });
  }
  const contents = Map.groupBy([...frames, ...cards], ({ parent }) => parent);
  for (const { id } of frames.toReversed()) {
    const inner = boundsOf(contents.get(id)?.flatMap((each) => boxes.get(each.id) ?? []) ?? []);
    const box = grown(inner, framePadding.side);
    const title = framePadding.top - framePadding.side;
    boxes.set(id, { ...box, y: box.y - title, height: box.height + title });
  }
  // One curve looks better than dagre's bends, which are kept for edges with a card in their way.
  const obstacles = cards.flatMap(({ id }) => boxes.get(id) ?? []).map((box) => core(box, flow));
  const bends = edges.map(({ from, to }) => {
    const [source, target] = [boxes.get(from), boxes.get(to)];
    const direct =
      source && target && boundsOf([portOf(source, flow, "out"), portOf(target, flow, "in")]);
    const blocked = obstacles.some((box) => direct && overlap(box, direct));
    return blocked ? (graph.edge(from, to).points?.slice(1, -1) ?? []) : [];
  });
  return { boxes, bends };
}

/** A card that only sticks out of its rank a little is in no edge's way. */
function core(box: Box, flow: Flow): Box {
  const inset = 16;
  return flow === "right"
    ? { ...box, x: box.x + inset, width: box.width - 2 * inset }
    : { ...box, y: box.y + inset, height: box.height - 2 * inset };
}
