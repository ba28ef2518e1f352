/** Orders the items of each column so that few edges cross. */
import { byName, climbAfter, type Item, type Model } from "./items.ts";
import { settle, stackOf } from "./stack.ts";

type Side = "before" | "after";

// A sweep soon finds nothing better, and the search then starts from another order.
const sweepsForEachStart = 6;
const swapPasses = 6;
const farBelow = 1e7;

/** Leaves the best order found, and answers with its crossings. `room` is the breadth to keep to. */
export function untangle(model: Model, room: number, sweeps: number): number {
  const items = [model.root, ...model.frames].flatMap(({ children }) => children);
  const leaves = items.filter(({ kind }) => kind !== "frame");
  const columns = [...Map.groupBy(leaves, ({ first }) => first)]
    .sort(([a], [b]) => a - b)
    .map(([, members]) => members);
  const place = (): number => {
    const stack = stackOf(model);
    settle(stack, 0, 2);
    return stack.breadth;
  };

  let best = { cost: Infinity, crossings: 0, orders: [0] };
  let seed = 1;
  for (let sweep = 0; sweep < sweeps; sweep++) {
    if (sweep % sweepsForEachStart === 0) {
      for (const [position, item] of items.entries())
        item.order = sweep === 0 ? position : (seed = (seed * 48_271) % 2_147_483_647);
      place();
    }
    const side = sweep % 2 === 0 ? "before" : "after";
    for (const column of side === "before" ? columns : columns.toReversed()) follow(column, side);
    for (const frame of model.frames) frame.order = pullOn(frame, side);
    place();
    for (const item of items) item.order = item.at + (isLoose(item) ? farBelow : 0);
    for (let pass = 0; pass < swapPasses; pass++) {
      if (columns.filter(swapNeighbours).length === 0) break;
    }
    const excess = Math.max(1, place() / room);
    const crossings = columns.reduce((sum, column) => sum + crossingsAfter(column), 0);
    const climb = leaves.reduce((sum, item) => sum + climbAfter(item), 0);
    // An edge that climbs a third of the room is as hard to follow as one that crosses another.
    const cost = (5 + crossings + (3 * climb) / room) * excess ** 4;
    if (cost < best.cost) best = { cost, crossings, orders: items.map(({ order }) => order) };
  }
  for (const [position, item] of items.entries()) item.order = best.orders[position] ?? 0;
  columns.forEach(sortTwins);
  return best.crossings;
}

/** Cards with the same neighbours cross as many edges in any order, so they go by name. */
function sortTwins(column: Item[]): void {
  const joins = ({ parent, before, after }: Item): string =>
    [parent?.id, ...[...before, ...after].map(({ id }) => id).sort()].join("\n");
  const cards = column.filter(({ kind }) => kind === "card");
  for (const twins of Map.groupBy(cards, joins).values()) {
    const orders = twins.map(({ order }) => order).sort((a, b) => a - b);
    for (const [position, twin] of twins.sort(byName).entries()) twin.order = orders[position] ?? 0;
  }
}

/** A card with no edge goes below the rest, where it is in nobody's way. */
function isLoose({ kind, before, after }: Item): boolean {
  return kind === "card" && before.length + after.length === 0;
}

function meanOf(items: Item[]): number | undefined {
  return items.length > 0 ? items.reduce((sum, { at }) => sum + at, 0) / items.length : undefined;
}

/** Siblings trade places, to lie in the order of their neighbours on one side. */
function follow(column: Item[], side: Side): void {
  for (const item of column) {
    const [only, second] = item[side];
    // A lane keeps to its side of the frames that it passes.
    const goesOn = item.kind === "lane" && only?.kind === "lane" && only.parent === item.parent;
    item.order = (goesOn && !second ? only.order : (meanOf(item[side]) ?? item.at)) + item.at / 1e6;
  }
  for (const siblings of Map.groupBy(column, ({ parent }) => parent).values()) {
    const places = siblings.map(({ at }) => at).sort((a, b) => a - b);
    siblings.sort((a, b) => a.order - b.order);
    for (const [position, item] of siblings.entries()) item.at = places[position] ?? item.at;
  }
}

/** Where the edges from outside a frame would have it. */
function pullOn(frame: Item, side: Side): number {
  const leavesOf = (item: Item): Item[] =>
    item.kind === "frame" ? item.children.flatMap(leavesOf) : [item];
  const inside = new Set(leavesOf(frame));
  const outside = [...inside].flatMap((item) => item[side]).filter((each) => !inside.has(each));
  return meanOf(outside) ?? frame.at;
}

/** Answers whether any two crossed fewer edges the other way round. */
function swapNeighbours(column: Item[]): boolean {
  let swapped = false;
  const gain = (upper: Item[], lower: Item[]): number => {
    let sum = 0;
    for (const a of upper) for (const b of lower) sum += Math.sign(a.at - b.at);
    return sum;
  };
  column.sort((a, b) => a.at - b.at);
  for (let position = 1; position < column.length; position++) {
    const [a, b] = [column[position - 1], column[position]];
    if (!a || !b || a.parent !== b.parent) continue;
    if (gain(a.before, b.before) + gain(a.after, b.after) <= 0) continue;
    [a.at, b.at, a.order, b.order] = [b.at, a.at, b.order, a.order];
    column.splice(position - 1, 2, b, a);
    swapped = true;
  }
  return swapped;
}

function crossingsAfter(column: Item[]): number {
  const ends: number[] = [];
  let crossings = 0;
  for (const { after } of column.sort((a, b) => a.at - b.at)) {
    for (const end of after.map(({ at }) => at).sort((a, b) => a - b)) {
      const position = ends.findLastIndex((earlier) => earlier <= end) + 1;
      crossings += ends.length - position;
      ends.splice(position, 0, end);
    }
  }
  return crossings;
}
