import { centreOf, type Box, type Point } from "./layout/geometry.ts";

const arrows: Partial<Record<string, Point>> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** The item that an arrow key leads to. With no item to start from, any arrow leads to the top left. */
export function neighbour<Item extends { box: Box }>(
  items: Item[],
  from: Item | undefined,
  key: string,
): Item | undefined {
  const heading = arrows[key];
  if (!heading) return undefined;
  if (!from) return items.toSorted((a, b) => a.box.x + a.box.y - b.box.x - b.box.y)[0];
  const origin = centreOf(from.box);
  let [best, lowest] = [from, Infinity];
  for (const item of items) {
    const { x, y } = centreOf(item.box);
    const ahead = (x - origin.x) * heading.x + (y - origin.y) * heading.y;
    const aside = Math.abs((x - origin.x) * heading.y + (y - origin.y) * heading.x);
    const cost = ahead + 3 * aside;
    if (ahead > 1 && cost < lowest) [best, lowest] = [item, cost];
  }
  return best;
}
