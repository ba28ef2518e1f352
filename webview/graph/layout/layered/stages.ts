/** Gives each card its column, after all that it reads. */
import { reach } from "../../../../common/model/selection/evaluate.ts";
import { upstreamFirst } from "../../../../common/model/upstream-first.ts";
import { cardsIn, framesAround, knotsOf, type Item, type Link, type Model } from "./items.ts";

export interface Staging {
  /** What does not fit in this breadth moves on to a later column. */
  limit: number;
  /** Whether a frame starts only after the frames that it reads have ended. */
  inTurn: boolean;
}

/** Cards that move as one. Their columns count from its start. */
interface Block {
  cards: Item[];
  columns: number;
  breadth: number;
}

interface Unit extends Block {
  start: number;
  reads: Unit[];
  readers: Unit[];
  /** How many more edges leave it than arrive. */
  surplus: number;
}

const frameBreadth = 52;

export function assignColumns(model: Model, { limit, inTurn }: Staging): void {
  const leaving = Map.groupBy(model.links, ({ from }) => from);
  const arriving = Map.groupBy(model.links, ({ to }) => to);
  const surplusOf = (card: Item): number =>
    (leaving.get(card)?.length ?? 0) - (arriving.get(card)?.length ?? 0);
  const amongChildren = Map.groupBy(model.links.map(betweenSiblings), ({ from }) => from.parent);

  function join(blocks: Block[], room: number): Block {
    const unitOf = new Map<Item, Unit>();
    const units = blocks.map((block) => {
      const surplus = block.cards.reduce((sum, card) => sum + surplusOf(card), 0);
      const unit: Unit = { ...block, start: 0, reads: [], readers: [], surplus };
      for (const card of block.cards) unitOf.set(card, unit);
      return unit;
    });
    for (const [card, unit] of unitOf) {
      for (const { to } of leaving.get(card) ?? []) {
        const reader = unitOf.get(to);
        if (!reader || reader === unit) continue;
        unit.readers.push(reader);
        reader.reads.push(unit);
      }
    }
    const loads = schedule(units, room);
    for (const [card, { start }] of unitOf) card.first += start;
    return { cards: [...unitOf.keys()], columns: loads.length, breadth: Math.max(0, ...loads) };
  }

  function blockOf(item: Item, room: number): Block {
    if (item.kind === "card")
      return { cards: [item], columns: 1, breadth: item.breadth + model.gap };
    const margin = item.parent ? frameBreadth : 0;
    const knots = inTurn ? knotsOf(item.children, amongChildren.get(item) ?? []) : [item.children];
    const inner = join(
      knots.map((knot) => knotBlock(knot, room - margin)),
      room - margin,
    );
    return { ...inner, breadth: inner.breadth + margin };
  }

  /** Frames that read each other cannot take turns, so their cards share columns. */
  function knotBlock(knot: Item[], room: number): Block {
    const [only, second] = knot;
    if (only && !second) return blockOf(only, room);
    const margins = frameBreadth * knot.filter(({ kind }) => kind === "frame").length;
    const cards = knot.flatMap(cardsIn).map((card) => blockOf(card, room));
    const inner = join(cards, Math.max(room / 2, room - margins));
    return { ...inner, breadth: inner.breadth + margins };
  }

  blockOf(model.root, limit);
  const used = [...new Set(model.cards.map(({ first }) => first))].sort((a, b) => a - b);
  const withoutGaps = new Map(used.map((column, position) => [column, position]));
  for (const card of model.cards) card.first = card.last = withoutGaps.get(card.first) ?? 0;
  for (const frame of [model.root, ...model.frames].reverse()) {
    frame.first = Math.min(...frame.children.map(({ first }) => first));
    frame.last = Math.max(...frame.children.map(({ last }) => last));
  }
}

/** The link as it looks in the innermost frame that holds both its ends. */
function betweenSiblings(link: Link): Pick<Link, "from" | "to"> {
  const [sources, targets] = [link.from, link.to].map((end) =>
    [end, ...framesAround(end)].reverse(),
  );
  const depth = sources?.findIndex((item, level) => item !== targets?.[level]) ?? 0;
  return { from: sources?.[depth] ?? link.from, to: targets?.[depth] ?? link.to };
}

/** Sets each unit's start, and answers with the breadth that each column then holds. */
function schedule(units: Unit[], limit: number): number[] {
  const order = upstreamFirst(
    [...units.filter(({ readers }) => readers.length === 0), ...units],
    ({ reads }) => reads,
  );
  const loads = placeInOrder(order, Infinity);
  if (Math.max(...loads) <= limit) return loads;
  // What is connected is placed together, so that it stays together.
  const parts: Unit[][] = [];
  const seen = new Set<Unit>();
  for (const unit of order) {
    if (seen.has(unit)) continue;
    const joined = reach([unit], ({ reads, readers }) => [...reads, ...readers], Infinity);
    const part = [...joined.add(unit)];
    for (const member of part) seen.add(member);
    parts.push(part.sort((a, b) => a.start - b.start));
  }
  return placeInOrder(parts.sort((a, b) => b.length - a.length).flat(), limit);
}

function placeInOrder(order: Unit[], limit: number): number[] {
  const loads: number[] = [];
  const load = ({ start, columns }: Unit, breadth: number): void => {
    for (let column = start; column < start + columns; column++)
      loads[column] = (loads[column] ?? 0) + breadth;
  };
  const fits = ({ columns, breadth }: Unit, start: number): boolean =>
    loads.slice(start, start + columns).every((held) => held === 0 || held + breadth <= limit);

  for (const unit of order) {
    unit.start = Math.max(0, ...unit.reads.map(({ start, columns }) => start + columns));
    while (!fits(unit, unit.start)) unit.start++;
    load(unit, unit.breadth);
  }
  // Edges get shorter if what has more readers than sources moves up to its readers.
  for (const unit of order.toReversed()) {
    if (unit.surplus <= 0) continue;
    load(unit, -unit.breadth);
    let start = Math.min(loads.length, ...unit.readers.map((each) => each.start)) - unit.columns;
    while (start > unit.start && !fits(unit, start)) start--;
    unit.start = start;
    load(unit, unit.breadth);
  }
  return loads;
}
