/** Places items across the flow: in their order, apart, and as level with their neighbours as can be. */
import { framePadding } from "../shape.ts";
import type { Item, Model } from "./items.ts";

/** A card, a lane, or one side of a frame. */
interface Row {
  item: Item;
  side?: "top" | "bottom";
  /** Half of what it takes, with its margin. */
  half: number;
  above: Row[];
  below: Row[];
  at: number;
  /** Where it would be if everything were pushed to the top, or to the bottom. */
  least: number;
  most: number;
  pushedDown: number;
  pushedUp: number;
}

export interface Stack {
  /** Each comes after all those above it. */
  rows: Row[];
  /** The least that this order needs. */
  breadth: number;
}

const laneBreadth = 5;
const frameMargin = 4;
// Keeps the cards of a frame from drifting apart, against a pull of 1 for each edge.
const cohesion = 0.6;

export function stackOf({ root, gap, padding }: Model): Stack {
  const rows: Row[] = [];
  const lowest: Row[] = [];
  let breadth = 0;
  const add = (item: Item, size: number, side?: Row["side"]): void => {
    const half = size / 2;
    const above = [...new Set(lowest.slice(item.first, item.last + 1))].filter(Boolean);
    const least = half + above.reduce((end, row) => Math.max(end, row.least + row.half), 0);
    const row: Row = {
      ...{ item, side, half, above, below: [], least },
      ...{ at: least, most: 0, pushedDown: 0, pushedUp: 0 },
    };
    for (const each of above) each.below.push(row);
    for (let column = item.first; column <= item.last; column++) lowest[column] = row;
    rows.push(row);
    breadth = Math.max(breadth, least + half);
  };
  const addChildren = (frame: Item): void => {
    for (const item of frame.children.sort((a, b) => a.order - b.order)) {
      if (item.kind === "frame") {
        add(item, padding.top + frameMargin, "top");
        addChildren(item);
        add(item, framePadding.side + frameMargin, "bottom");
      } else {
        add(item, item.kind === "lane" ? laneBreadth : item.breadth + gap);
      }
    }
  };
  addChildren(root);
  return { rows, breadth };
}

/** Takes no more breadth than `room`, unless the stack needs it. */
export function settle({ rows, breadth }: Stack, room: number, rounds: number): void {
  const upwards = rows.toReversed();
  for (const row of upwards) {
    row.most = Math.max(breadth, room) - row.half;
    for (const next of row.below) row.most = Math.min(row.most, next.most - next.half - row.half);
    row.at = (row.least + row.most) / 2;
  }
  publish(rows);
  for (let round = 0; round < rounds; round++) {
    for (const row of rows) if (!row.side) row.at = wantedBy(row.item);
    hugFrames(rows, upwards);
    // Pushing all down and pushing all up both leave no overlap, and so does the mean of the two.
    for (const row of rows) {
      row.pushedDown = row.at = Math.min(row.most, Math.max(row.least, row.at));
      for (const { pushedDown, half } of row.above)
        row.pushedDown = Math.max(row.pushedDown, pushedDown + half + row.half);
    }
    for (const row of upwards) {
      row.pushedUp = row.at;
      for (const { pushedUp, half } of row.below)
        row.pushedUp = Math.min(row.pushedUp, pushedUp - half - row.half);
      row.at = (row.pushedDown + row.pushedUp) / 2;
    }
    publish(rows);
  }
}

/** Moves what has room to be exactly level with a neighbour, so that edges come out straight. */
export function straighten({ rows }: Stack): void {
  const leaves = rows.filter(({ side }) => !side).sort((a, b) => a.item.first - b.item.first);
  for (const side of ["before", "after", "before"] as const) {
    for (const row of side === "before" ? leaves : leaves.toReversed()) {
      const [only, second] = row.item[side];
      // Where edges fork, the middle is the better place.
      const isFork = only?.[side === "before" ? "after" : "before"].length !== 1;
      if (!only || second || (isFork && row.item.kind === "card")) continue;
      const way = only.at < row.at ? "above" : "below";
      if (canMove(row, only.at, way)) move(row, only.at, way);
    }
  }
}

type Way = "above" | "below";

/** The rows that a move would run into, and where each would have to go. */
function pushedBy(row: Row, to: number, way: Way): [Row, number][] {
  const sign = way === "below" ? 1 : -1;
  return row[way]
    .map((next): [Row, number] => [next, to + sign * (row.half + next.half)])
    .filter(([next, needed]) => sign * (needed - next.at) > 0.5);
}

/** The sides of its own frames give way, and nothing else does. */
function canMove(row: Row, to: number, way: Way): boolean {
  const giving = way === "below" ? "bottom" : "top";
  return (
    to > row.least - 0.5 &&
    to < row.most + 0.5 &&
    pushedBy(row, to, way).every(([next, at]) => next.side === giving && canMove(next, at, way))
  );
}

function move(row: Row, to: number, way: Way): void {
  for (const [next, at] of pushedBy(row, to, way)) move(next, at, way);
  row.at = row.item.at = to;
}

function wantedBy({ kind, before, after, parent, at }: Item): number {
  const isLoose = before.length + after.length === 0;
  let weight = (isLoose && kind === "card") || parent?.parent ? cohesion : 0;
  let sum = weight * (parent?.at ?? 0);
  for (const other of before) sum += other.at;
  for (const other of after) sum += other.at;
  weight += before.length + after.length;
  return (at + sum / weight) / 2;
}

function hugFrames(rows: Row[], upwards: Row[]): void {
  for (const row of upwards) {
    if (row.side === "top")
      row.at = Math.min(...row.below.map(({ at, half }) => at - half)) - row.half;
  }
  for (const row of rows) {
    if (row.side === "bottom")
      row.at = Math.max(...row.above.map(({ at, half }) => at + half)) + row.half;
  }
}

function publish(rows: Row[]): void {
  for (const { item, side, at } of rows) item.at = side === "bottom" ? (item.at + at) / 2 : at;
  const root = rows[0]?.item.parent;
  if (root) root.at = root.children.reduce((sum, { at }) => sum + at, 0) / root.children.length;
}
