/** What goes to the layout worker and what comes back. */
import { centreOf, type Box, type Point, type Size } from "./geometry.ts";

export type Flow = "right" | "down";

/** A diagram with all that does not affect its layout left out. */
export interface Shape {
  flow: Flow;
  cards: ({ id: string; parent?: string } & Size)[];
  /** Outer frames come before those inside them. */
  frames: { id: string; parent?: string }[];
  edges: { from: string; to: string }[];
}

export interface Placement {
  /** Cards and frames, by id. */
  boxes: Map<string, Box>;
  /** For each edge, the points that lead it around cards, without its two ends. */
  bends: Point[][];
}

/** Room inside a frame, around its cards. The title goes in the space above them. */
export const framePadding = { side: 14, top: 32 };

/** Where edges meet a card. */
export function portOf(box: Box, flow: Flow, side: "in" | "out"): Point {
  const far = side === "out" ? 1 : 0;
  return flow === "right"
    ? { x: box.x + far * box.width, y: centreOf(box).y }
    : { x: centreOf(box).x, y: box.y + far * box.height };
}
