/**
 * What the layered layout works on. It always thinks from left to right: an item has a length along
 * the flow, a breadth across it, and the columns that it takes.
 */
import { upstreamFirst } from "../../../../common/model/upstream-first.ts";
import { framePadding, type Shape, type Style } from "../shape.ts";

export interface Item {
  /** A lane keeps a way free for an edge that passes through a column. */
  kind: "card" | "frame" | "lane";
  id: string;
  parent: Item | undefined;
  children: Item[];
  length: number;
  breadth: number;
  first: number;
  last: number;
  /** Its middle, across the flow. */
  at: number;
  /** Siblings that share a column lie in the order of this. */
  order: number;
  /** What it is joined to in the columns on either side. */
  before: Item[];
  after: Item[];
}

/** An edge as it is laid out. One that closes a cycle is turned round. */
export interface Link {
  from: Item;
  to: Item;
  count: number;
  turned: boolean;
  lanes: Item[];
}

export interface Model {
  root: Item;
  /** Outer frames come first. */
  frames: Item[];
  cards: Item[];
  links: Link[];
  /** Between two cards of a column. */
  gap: number;
  /** Inside a frame: before its first column, and above its first row. */
  padding: { lead: number; top: number };
}

// From top to bottom, edges arrive behind a frame's title, and their heads must show below it.
const forArrowhead = 8;

export function newItem(kind: Item["kind"], id: string, parent: Item | undefined): Item {
  const item: Item = {
    kind,
    id,
    parent,
    children: [],
    length: 0,
    breadth: 0,
    first: 0,
    last: 0,
    at: 0,
    order: 0,
    before: [],
    after: [],
  };
  parent?.children.push(item);
  return item;
}

export function modelOf(shape: Shape, { flow, density }: Style): Model {
  const root = newItem("frame", "", undefined);
  const items = new Map<string | undefined, Item>();
  const add = (kind: Item["kind"], id: string, parent: string | undefined): Item => {
    const item = newItem(kind, id, items.get(parent) ?? root);
    items.set(id, item);
    return item;
  };
  const frames = shape.frames.map(({ id, parent }) => add("frame", id, parent));
  const cards = shape.cards.map(({ id, parent, sizes }) => {
    const { width, height } = sizes[density];
    const [length, breadth] = flow === "right" ? [width, height] : [height, width];
    return Object.assign(add("card", id, parent), { length, breadth });
  });
  const links = shape.edges.map<Link>(({ from, to, count }) => ({
    from: items.get(from) ?? root,
    to: items.get(to) ?? root,
    count,
    turned: false,
    lanes: [],
  }));
  breakCycles(cards, links);
  const { side, top } = framePadding;
  return {
    ...{ root, frames, cards, links },
    gap: flow === "right" && density === "compact" ? 6 : 14,
    padding: flow === "right" ? { lead: side, top } : { lead: top + forArrowhead, top: side },
  };
}

const names = new Intl.Collator("en", { numeric: true });

export function byName(a: Item, b: Item): number {
  return names.compare(a.id, b.id);
}

/** From the item's frame outwards. */
export function framesAround({ parent }: Item): Item[] {
  return parent ? [parent, ...framesAround(parent)] : [];
}

/** How far the edges that leave an item climb and fall, all told. */
export function climbAfter({ after, at }: Item): number {
  return after.reduce((sum, next) => sum + Math.abs(next.at - at), 0);
}

export function cardsIn(item: Item): Item[] {
  return item.kind === "card" ? [item] : item.children.flatMap(cardsIn);
}

/** Sets of items that all reach each other. An item on no cycle is a set by itself. */
export function knotsOf(items: Item[], links: Pick<Link, "from" | "to">[]): Item[][] {
  const [arriving, leaving] = [
    Map.groupBy(links, ({ to }) => to),
    Map.groupBy(links, ({ from }) => from),
  ];
  const order = upstreamFirst(items, (item) => arriving.get(item)?.map(({ from }) => from) ?? []);
  const free = new Set(items);
  const knots: Item[][] = [];
  for (const item of order.toReversed()) {
    if (!free.delete(item)) continue;
    const knot = [item];
    for (const member of knot)
      for (const { to } of leaving.get(member) ?? []) if (free.delete(to)) knot.push(to);
    knots.push(knot);
  }
  return knots.reverse();
}

/** Folded groups often read each other. The lighter edges are the ones that run backwards. */
function breakCycles(cards: Item[], links: Link[]): void {
  for (const knot of knotsOf(cards, links).filter(({ length }) => length > 1)) {
    const members = new Set(knot);
    let left = links.filter(({ from, to }) => members.has(from) && members.has(to));
    while (left.length > 0) {
      const sums = new Map<Item, { arriving: number; all: number }>();
      for (const { from, to, count } of left) {
        for (const end of [from, to]) {
          const { arriving = 0, all = 0 } = sums.get(end) ?? {};
          sums.set(end, { arriving: arriving + (end === to ? count : 0), all: all + count });
        }
      }
      const [next] = [...sums].reduce((a, b) =>
        b[1].arriving / b[1].all < a[1].arriving / a[1].all ? b : a,
      );
      for (const link of left)
        if (link.to === next) Object.assign(link, { from: next, to: link.from, turned: true });
      left = left.filter(({ from }) => from !== next);
    }
  }
}
