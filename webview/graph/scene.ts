/** A diagram in its place: what the stage, the minimap and the SVG export all draw. */
import { cardSizes, type Measure } from "./card-size.ts";
import type { Card, Diagram, Edge, Frame } from "./diagram.ts";
import { boundsOf, centreOf, type Box, type Point } from "./layout/geometry.ts";
import type { Flow, Placement, Shape, Style } from "./layout/shape.ts";

export type Placed<Item> = Item & { box: Box };
export type Route = Placed<Edge> & { points: Point[] };

export interface Scene extends Style {
  cards: Placed<Card>[];
  frames: Placed<Frame>[];
  routes: Route[];
  bounds: Box;
}

export function shapeOf({ cards, frames, edges }: Diagram, measure: Measure): Shape {
  const titles = new Map<string | undefined, string>(frames.map(({ id, title }) => [id, title]));
  return {
    cards: cards.map((card) => ({
      id: card.id,
      parent: card.parent,
      sizes: cardSizes(card, titles.get(card.parent), measure),
    })),
    frames: frames.map(({ id, parent }) => ({ id, parent })),
    edges: edges.map(({ from, to, count = 1, flow }) => ({
      ...{ from, to, count },
      labelled: flow !== "plain",
    })),
  };
}

export function sceneOf(diagram: Diagram, { flow, density, boxes, paths }: Placement): Scene {
  const boxOf = (id: string): Box => boxes.get(id) ?? { x: 0, y: 0, width: 0, height: 0 };
  const routes = diagram.edges.map((edge, position) => {
    const points = paths[position] ?? [];
    return { ...edge, points, box: boundsOf(points) };
  });
  return {
    flow,
    density,
    cards: diagram.cards.map((card) => ({ ...card, box: boxOf(card.id) })),
    frames: diagram.frames.map((frame) => ({ ...frame, box: boxOf(frame.id) })),
    routes,
    bounds: boundsOf([...boxes.values(), ...routes.map(({ box }) => box)]),
  };
}

const arrow = { length: 6, spread: 3.5 };
// With a half, steep edges would all be upright in the middle of their gutter, and form one bundle.
const bend = 0.38;

/** SVG path data for an edge: curves that leave and arrive along the flow, and an arrowhead. */
export function outlineOf({ points }: Route, flow: Flow): string {
  const [dx, dy] = flow === "right" ? [1, 0] : [0, 1];
  let outline = "";
  let heading = 1;
  for (const [position, { x, y }] of points.entries()) {
    const last = points[position - 1];
    if (!last || position % 2 === 1) {
      outline += `${last ? "L" : "M"}${x} ${y}`;
      continue;
    }
    const pull = bend * ((x - last.x) * dx + (y - last.y) * dy);
    heading = pull < 0 ? -1 : 1;
    outline += `C${last.x + pull * dx} ${last.y + pull * dy} ${x - pull * dx} ${y - pull * dy} ${x} ${y}`;
  }
  const [length, spread] = [heading * arrow.length, arrow.spread];
  const [backX, backY, sideX, sideY] = [length * dx, length * dy, spread * dy, spread * dx];
  return `${outline}m${sideX - backX} ${sideY - backY}l${backX - sideX} ${backY - sideY}l${-backX - sideX} ${-backY - sideY}`;
}

/** An edge that stands for many is drawn wider. */
export function weightOf({ count = 1 }: Edge): number {
  return Math.min(2.2, 1 + Math.log2(count) / 6);
}

/** Where an edge's label goes: on the curve that is nearest to the mapped op. */
export function middleOf({ points, flow }: Route): Point {
  return centreOf(boundsOf(flow === "map" ? points.slice(-3, -1) : points.slice(1, 3)));
}
