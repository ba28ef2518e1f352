/**
 * Gives each edge a lane through every column that it passes. Edges share a lane only if they have
 * the same source or the same target, so a line never suggests an edge that is not there.
 */
import { framesAround, newItem, type Item, type Link, type Model } from "./items.ts";

export function addLanes({ root, links }: Model): void {
  const long = links.filter((link) => columnsPassed(link) > 0);
  const leaving = Map.groupBy(long, ({ from }) => from);
  const arriving = Map.groupBy(long, ({ to }) => to);
  const lanes = new Map<string, Item>();
  for (const link of long) {
    const { from, to, turned } = link;
    const bySource = (leaving.get(from)?.length ?? 0) >= (arriving.get(to)?.length ?? 0);
    const [owner, other] = bySource ? [from, to] : [to, from];
    const [near, far] = [framesAround(owner), framesAround(other)];
    const homes = [...near.filter((frame) => !far.includes(frame)), ...far];
    for (let column = from.first + 1; column < to.first; column++) {
      const home = homes.find(({ first, last }) => first <= column && column <= last) ?? root;
      const id = `${owner.id}\n${home.id}\n${column} ${turned}`;
      const lane = lanes.get(id) ?? newItem("lane", id, home);
      lane.first = lane.last = column;
      lanes.set(id, lane);
      link.lanes.push(lane);
    }
  }
  for (const { from, lanes: between, to } of links) {
    [...between, to].reduce((last, next) => {
      if (!last.after.includes(next)) {
        last.after.push(next);
        next.before.push(last);
      }
      return next;
    }, from);
  }
}

export function columnsPassed({ from, to }: Link): number {
  return to.first - from.first - 1;
}
