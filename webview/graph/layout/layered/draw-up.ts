/** Turns columns and rows into boxes and paths, with the gaps widened to fill the room. */
import { boundsOf, transposed, type Box, type Point, type Size } from "../geometry.ts";
import { framePadding, type Placement, type Style } from "../shape.ts";
import { climbAfter, framesAround, type Item, type Link, type Model } from "./items.ts";

/** Edges run level through a column, and curve only in the gutter after it. */
interface Column {
  start: number;
  /** For the frames that begin here, for the cards, and for the frames that end here. */
  lead: number;
  length: number;
  tail: number;
  gutter: number;
  /** How far its gutter's edges climb and fall, all told. */
  climb: number;
}

// Beyond these, the parts of a small graph would no longer look as if they belonged together.
const maxStretch = 1.6;
const maxExtraGutter = 70;
// An edge that runs backwards meets its cards off the middle, where the others do not.
const turnedOffset = 9;

/** Each gutter is as narrow as its edges allow. */
export function columnsOf({ root, cards, padding }: Model, minGutter: number): Column[] {
  const columns = Array.from({ length: root.last + 1 }, () => ({
    ...{ start: 0, lead: 0, length: 0, tail: 0, gutter: 0, climb: 0 },
  }));
  for (const card of cards) {
    const column = columns[card.first];
    if (!column) continue;
    const frames = framesAround(card).slice(0, -1);
    const count = (end: "first" | "last"): number =>
      frames.filter((frame) => frame[end] === card.first).length;
    column.lead = Math.max(column.lead, count("first") * padding.lead);
    column.length = Math.max(column.length, card.length);
    column.tail = Math.max(column.tail, count("last") * framePadding.side);
  }
  const addClimbs = (item: Item): void => {
    const column = columns[item.first];
    if (column) column.climb += climbAfter(item);
    item.children.forEach(addClimbs);
  };
  addClimbs(root);
  for (const column of columns.slice(0, -1))
    column.gutter = Math.max(minGutter, Math.min(400, 0.9 * Math.sqrt(column.climb)));
  return columns;
}

export function lengthOf(columns: Column[]): number {
  return columns.reduce((sum, each) => sum + each.lead + each.length + each.tail + each.gutter, 0);
}

/** `room` is in the layout's own units and direction. */
export function drawUp(model: Model, columns: Column[], room: Size, style: Style): Placement {
  widenGutters(columns, room.width);
  const tight = boundsOf(boxesOf(model, columns, 1).values());
  const stretch = Math.max(1, Math.min(maxStretch, room.height / tight.height));
  const boxes = boxesOf(model, columns, stretch);

  const pathOf = ({ from, to, lanes, turned }: Link): Point[] => {
    const points = [from, ...lanes, to].flatMap((item) => {
      const { start = 0, lead = 0, length = 0, tail = 0 } = columns[item.first] ?? {};
      const box = boxes.get(item);
      const y = Math.round(item.at * stretch) + (turned && box ? turnedOffset : 0);
      return [
        { x: box && item === from ? box.x + box.width : start, y },
        { x: box && item === to ? box.x : start + lead + length + tail, y },
      ];
    });
    return turned ? points.reverse() : points;
  };
  const isRight = style.flow === "right";
  return {
    ...style,
    boxes: new Map([...boxes].map(([{ id }, box]) => [id, isRight ? box : transposed(box)])),
    paths: model.links.map((link) =>
      isRight ? pathOf(link) : pathOf(link).map(({ x, y }) => ({ x: y, y: x })),
    ),
  };
}

/** Spare room goes first to the gutters whose edges are steepest. */
function widenGutters(columns: Column[], room: number): void {
  const gutters = columns.slice(0, -1);
  const wishes = gutters.map(({ climb }) => maxExtraGutter + 3 * Math.sqrt(climb));
  const spare = Math.max(0, room - lengthOf(columns));
  const share = Math.min(1, spare / wishes.reduce((sum, wish) => sum + wish, 0));
  let start = 0;
  for (const [position, column] of columns.entries()) {
    column.gutter = Math.floor(column.gutter + (wishes[position] ? wishes[position] * share : 0));
    column.start = start;
    start += column.lead + column.length + column.tail + column.gutter;
  }
}

function boxesOf({ root, padding }: Model, columns: Column[], stretch: number): Map<Item, Box> {
  const boxes = new Map<Item, Box>();
  const contentsOf = (frame: Item): Box[] => {
    // The cards that share a frame and a column are equally long, so their edges start in line.
    const lengths = new Map<number, number>();
    for (const { first, length } of frame.children)
      lengths.set(first, Math.max(lengths.get(first) ?? 0, length));
    return frame.children.map((item) => {
      const { start = 0, lead = 0 } = columns[item.first] ?? {};
      const y = Math.round(item.at * stretch) - item.breadth / 2;
      const box =
        item.kind === "frame"
          ? padded(boundsOf(contentsOf(item)))
          : { x: start + lead, y, width: lengths.get(item.first) ?? 0, height: item.breadth };
      if (item.kind !== "lane") boxes.set(item, box);
      return box;
    });
  };
  const padded = ({ x, y, width, height }: Box): Box => ({
    x: x - padding.lead,
    y: y - padding.top,
    width: width + padding.lead + framePadding.side,
    height: height + padding.top + framePadding.side,
  });
  contentsOf(root);
  return boxes;
}
