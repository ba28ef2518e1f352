/** A diagram in its place: what the stage, the minimap and the SVG export all draw. */
import { cardSize } from "./card-appearance.ts";
import type { Card, Diagram, Edge, Frame } from "./diagram.ts";
import { boundsOf, centreOf, type Box, type Point } from "./layout/geometry.ts";
import { portOf, type Flow, type Placement, type Shape } from "./layout/shape.ts";

export type Placed<Item> = Item & { box: Box };
export type Route = Placed<Edge> & { points: Point[] };

export interface Scene {
  flow: Flow;
  cards: Placed<Card>[];
  frames: Placed<Frame>[];
  routes: Route[];
  bounds: Box;
}

export function shapeOf({ cards, frames, edges }: Diagram, flow: Flow): Shape {
  return {
    flow,
    cards: cards.map((card) => ({ id: card.id, parent: card.parent, ...cardSize(card) })),
    frames: frames.map(({ id, parent }) => ({ id, parent })),
    edges: edges.map(({ from, to }) => ({ from, to })),
  };
}

export function sceneOf(diagram: Diagram, flow: Flow, { boxes, bends }: Placement): Scene {
  const boxOf = (id: string): Box => boxes.get(id) ?? { x: 0, y: 0, width: 0, height: 0 };

  const routes = diagram.edges.map((edge, position) => {
    const [start, end] = [
      portOf(boxOf(edge.from), flow, "out"),
      portOf(boxOf(edge.to), flow, "in"),
    ];
    const points = [start, ...(bends[position] ?? []), end];
    return { ...edge, points, box: boundsOf(points) };
  });
  return {
    flow,
    cards: diagram.cards.map((card) => ({ ...card, box: boxOf(card.id) })),
    frames: diagram.frames.map((frame) => ({ ...frame, box: boxOf(frame.id) })),
    routes,
    bounds: boundsOf([...boxes.values(), ...bends.flat()]),
  };
}

const arrow = { length: 7, spread: 4 };

/** SVG path data for an edge: curves that leave and arrive along the flow, and an arrowhead. */
export function outlineOf({ points }: Route, flow: Flow): string {
  const [dx, dy] = flow === "right" ? [1, 0] : [0, 1];
  let outline = "";
  let last: Point | undefined;
  for (const point of points) {
    if (last) {
      const pull = Math.min(120, Math.abs((point.x - last.x) * dx + (point.y - last.y) * dy) / 2);
      outline += `C${last.x + pull * dx} ${last.y + pull * dy} ${point.x - pull * dx} ${point.y - pull * dy} `;
    }
    outline += `${last ? "" : "M"}${point.x} ${point.y}`;
    last = point;
  }
  const { length, spread } = arrow;
  const [backX, backY, sideX, sideY] = [length * dx, length * dy, spread * dy, spread * dx];
  return `${outline}m${sideX - backX} ${sideY - backY}l${backX - sideX} ${backY - sideY}l${-backX - sideX} ${-backY - sideY}`;
}

/** Where an edge's label goes. */
export function middleOf({ points }: Route): Point {
  const half = (points.length - 1) / 2;
  return centreOf(boundsOf(points.slice(Math.floor(half), Math.ceil(half) + 1)));
}
