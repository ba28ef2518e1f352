/** The canvas under the cards: frames and edges always, and the cards too when they are tiny. */
import type { Appearance } from "../../common/model/appearance.ts";
import { grown, overlap, type Box } from "./layout/geometry.ts";
import type { Palette } from "./palette.ts";
import { outlineOf, type Route, type Scene } from "./scene.ts";
import type { View } from "./use-camera.ts";

/** Below this scale a card's text cannot be read, so it is painted as a block instead. */
export const cardScale = 0.45;
const nameScale = 0.17;
// More edges than this on one screen are a grey haze, and slow to paint.
const maxEdges = 500;

export interface Painting {
  scene: Scene;
  appearances: ReadonlyMap<string, Appearance>;
  palette: Palette;
}

type Brush = CanvasRenderingContext2D;

export function paintStage(
  canvas: HTMLCanvasElement,
  painting: Painting,
  view: View,
  selected: ReadonlySet<string>,
): void {
  const brush = prepare(canvas, view);
  if (!brush) return;
  const { scene, palette } = painting;
  paintFrames(brush, painting, view);
  const cards = scene.cards.filter(({ box }) => overlap(box, view.box));
  const crossing = scene.routes.filter(({ box }) => overlap(grown(box, 8), view.box));
  const touching = (ids: ReadonlySet<string>): Route[] =>
    crossing.filter(({ from, to }) => ids.has(from) || ids.has(to));
  const stroke = (routes: Route[], colour: string, width: number): void => {
    if (routes.length > maxEdges) return;
    brush.strokeStyle = colour;
    // A line of one pixel or less is many times quicker to paint than a wider one.
    brush.lineWidth = (routes.length > maxEdges / 5 ? 1 / devicePixelRatio : width) / view.scale;
    for (const route of routes) brush.stroke(new Path2D(outlineOf(route, scene.flow)));
  };
  const shown =
    crossing.length <= maxEdges ? crossing : touching(new Set(cards.map(({ id }) => id)));
  stroke(shown, palette.edge, Math.max(0.75, 1.4 * view.scale));
  stroke(touching(selected), palette.focus, 2);

  if (view.scale >= cardScale) return;
  paintBlocks(brush, painting, cards);
  brush.fillStyle = palette.focus;
  for (const { id, box } of cards) if (selected.has(id)) fill(brush, box);
  brush.fillStyle = palette.text;
  brush.font = `${10 / view.scale}px ${palette.font}`;
  brush.textBaseline = "middle";
  if (view.scale >= nameScale) {
    for (const { title, box } of cards) {
      brush.fillText(
        shortened(title, (box.width * view.scale) / 5.6),
        box.x + 8,
        box.y + box.height / 2,
        box.width - 16,
      );
    }
  }
  brush.font = `600 ${11 / view.scale}px ${palette.font}`;
  brush.textBaseline = "bottom";
  for (const { title, box } of scene.frames) {
    const letters = (box.width * view.scale) / 6.5;
    if (letters > 5 && overlap(box, view.box))
      brush.fillText(shortened(title, letters), box.x, box.y + 28);
  }
}

export function paintMinimap(canvas: HTMLCanvasElement, painting: Painting, view: View): void {
  const brush = prepare(canvas, view);
  if (!brush) return;
  paintFrames(brush, painting, view);
  paintBlocks(brush, painting, painting.scene.cards);
}

/** Clears the canvas, and sets it to take the scene's coordinates. */
function prepare(canvas: HTMLCanvasElement, { scale, box }: View): Brush | null {
  const ratio = scale * devicePixelRatio;
  const [width, height] = [Math.round(box.width * ratio), Math.round(box.height * ratio)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const brush = canvas.getContext("2d");
  brush?.reset();
  brush?.setTransform(ratio, 0, 0, ratio, -box.x * ratio, -box.y * ratio);
  return brush;
}

function paintFrames(brush: Brush, { scene, palette }: Painting, view: View): void {
  brush.strokeStyle = palette.line;
  brush.fillStyle = palette.text;
  brush.lineWidth = 1 / view.scale;
  for (const { box } of scene.frames) {
    if (!overlap(box, view.box)) continue;
    brush.beginPath();
    brush.roundRect(box.x, box.y, box.width, box.height, 8);
    brush.globalAlpha = 0.03;
    brush.fill();
    brush.globalAlpha = 1;
    brush.stroke();
  }
}

function paintBlocks(
  brush: Brush,
  { appearances, palette }: Painting,
  cards: Scene["cards"],
): void {
  for (const [tone, members] of Map.groupBy(
    cards,
    ({ id }) => appearances.get(id)?.tone ?? "none",
  )) {
    brush.fillStyle = palette[tone];
    brush.globalAlpha = tone === "none" ? 0.3 : 0.5;
    for (const { box } of members) fill(brush, box);
  }
  brush.globalAlpha = 1;
}

function fill(brush: Brush, { x, y, width, height }: Box): void {
  brush.fillRect(x, y, width, height);
}

/** Keys share their prefixes, so those go first. Names differ at either end, so their middle goes next. */
function shortened(text: string, room: number): string {
  const letters = Math.floor(room);
  const name = text.length <= letters ? text : text.slice(text.lastIndexOf("/") + 1);
  if (name.length <= letters) return name;
  const end = Math.floor((letters - 1) / 3);
  return `${name.slice(0, letters - 1 - end)}…${name.slice(name.length - end)}`;
}
