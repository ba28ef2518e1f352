import { ranksOf } from "../plain/ranks.ts";
import type { Diagram } from "./diagram.ts";
import type { Size } from "./layout/geometry.ts";
import type { Flow } from "./layout/shape.ts";

// About what a card takes with its gaps, in each direction.
const cell = { right: { width: 310, height: 100 }, down: { width: 270, height: 130 } };
// Left to right is the usual way to read a graph, so the other must be clearly better.
const bias = 1.15;

/** The direction in which the diagram can be drawn larger, judged without laying it out. */
export function bestFlow({ cards, edges }: Diagram, room: Size): Flow {
  const arriving = Map.groupBy(edges, ({ to }) => to);
  const sourcesOf = (id: string): string[] => arriving.get(id)?.map(({ from }) => from) ?? [];
  const ranks = ranksOf(
    cards.map(({ id }) => id),
    sourcesOf,
  );
  const [length, breadth] = [ranks.length, Math.max(0, ...ranks.map((rank) => rank.length))];
  const scale = ({ width, height }: Size, columns: number, rows: number): number =>
    Math.min(1, room.width / (columns * width), room.height / (rows * height));
  return scale(cell.down, breadth, length) > bias * scale(cell.right, length, breadth)
    ? "down"
    : "right";
}
