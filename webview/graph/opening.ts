/** What the camera shows when a graph opens, or a group is folded or unfolded. */
import { boundsOf, centreOf, type Box, type Point, type Size } from "./layout/geometry.ts";
import { legibleScale, maxOpeningScale } from "./layout/shape.ts";
import type { Scene } from "./scene.ts";

/** A request to show a frame or card, or else the graph. Only `whole` gives up legible names for that. */
export interface Aim {
  at?: string;
  whole?: boolean;
}

// What cannot be shown whole may as well be easy to read.
export const readingScale = 0.85;
const margin = 16;

/** What a stage of this size has for the graph. */
export function roomIn({ width, height }: Size): Size {
  return { width: Math.max(1, width - 2 * margin), height: Math.max(1, height - 2 * margin) };
}

export function openingOf(scene: Scene, aim: Aim, stage: Size): { centre: Point; scale: number } {
  const room = roomIn(stage);
  const scaleFor = ({ width, height }: Box): number =>
    Math.min(maxOpeningScale, room.width / width, room.height / height);
  const { bounds } = scene;
  if (aim.whole || scaleFor(bounds) >= legibleScale)
    return { centre: centreOf(bounds), scale: scaleFor(bounds) };

  const target = [...scene.frames, ...scene.cards].find(({ id }) => id === aim.at)?.box;
  const fits = target && scaleFor(target) >= legibleScale;
  const scale = fits ? Math.min(readingScale, scaleFor(target)) : readingScale;
  const view = { width: room.width / scale, height: room.height / scale };
  const inside = scene.cards.filter(({ parent }) => target && parent === aim.at);
  const wanted = fits
    ? centreOf(target)
    : within(
        target ?? bounds,
        view,
        startOf(scene, inside.length > 0 ? inside : scene.cards, view),
      );
  return { centre: within(bounds, view, wanted), scale };
}

/** The middle of the fullest screenful at the start of the flow. */
function startOf({ flow }: Scene, cards: Scene["cards"], view: Size): Point {
  const [along, length, across, breadth] =
    flow === "right"
      ? (["x", "width", "y", "height"] as const)
      : (["y", "height", "x", "width"] as const);
  const start = boundsOf(cards.map(({ box }) => box))[along];
  const places = cards
    .filter(({ box }) => box[along] < start + view[length])
    .map(({ box }) => centreOf(box)[across])
    .sort((a, b) => a - b);
  let [first, most, middle] = [0, 0, 0];
  for (const [last, place] of places.entries()) {
    while (place - (places[first] ?? place) > 0.85 * view[breadth]) first++;
    if (last - first >= most)
      [most, middle] = [last - first + 1, (place + (places[first] ?? 0)) / 2];
  }
  return { x: 0, y: 0, [along]: start, [across]: middle };
}

/** The nearest centre from which the view shows no more outside the box than it has to. */
function within(box: Box, view: Size, { x, y }: Point): Point {
  const clamp = (wanted: number, start: number, length: number, seen: number): number =>
    length <= seen
      ? start + length / 2
      : Math.min(start + length - seen / 2, Math.max(start + seen / 2, wanted));
  return { x: clamp(x, box.x, box.width, view.width), y: clamp(y, box.y, box.height, view.height) };
}
