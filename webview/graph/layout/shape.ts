/** What goes to the layout worker and what comes back. */
import { centreOf, type Box, type Point, type Size } from "./geometry.ts";

export type Flow = "right" | "down";

/** A compact card has one line, with its icon and name. */
export type Density = "detailed" | "compact";

export interface Style {
  flow: Flow;
  density: Density;
}

/** A diagram with all that does not affect its layout left out. */
export interface Shape {
  cards: { id: string; parent?: string; sizes: Record<Density, Size> }[];
  /** Outer frames come before those inside them. */
  frames: { id: string; parent?: string }[];
  /** Between folded frames, one edge stands for `count` of them. */
  edges: { from: string; to: string; count: number; labelled: boolean }[];
}

/** The layout chooses whatever part of the style is left open, so as to fill the room. */
export interface Request extends Partial<Style> {
  shape: Shape;
  room: Size;
}

export interface Placement extends Style {
  /** Cards and frames, by id. */
  boxes: Map<string, Box>;
  /** For each edge, pairs of points. It runs straight within a pair, and curves on to the next. */
  paths: Point[][];
}

/** Room inside a frame, around its cards. The title goes in the space above them. */
export const framePadding = { side: 9, top: 26 };

/** Names are then 9 px tall. */
export const legibleScale = 0.7;
/** A small graph is enlarged no further than this. */
export const maxOpeningScale = 1.25;

/** Where edges meet a card. */
export function portOf(box: Box, flow: Flow, side: "in" | "out"): Point {
  const far = side === "out" ? 1 : 0;
  return flow === "right"
    ? { x: box.x + far * box.width, y: centreOf(box).y }
    : { x: centreOf(box).x, y: box.y + far * box.height };
}
