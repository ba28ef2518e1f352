/** The canvas under the cards: frames and edges always, and the cards too when they are tiny. */
import type { Tone } from "../../common/model/appearance.ts";
import type { Look } from "./card-appearance.ts";
import { centreOf, grown, overlap, type Box } from "./layout/geometry.ts";
import type { Palette } from "./palette.ts";
import { outlineOf, weightOf, type Scene } from "./scene.ts";
import type { Emphasis, Trace } from "./trace.ts";
import type { View } from "./use-camera.ts";

// More edges than this on one screen are a grey haze, and slow to paint.
const maxEdges = 1_200;
// A line of one pixel or less is many times quicker to paint than a wider one.
const maxWideEdges = 250;

export interface Painting {
  scene: Scene;
  looks: ReadonlyMap<string, Look>;
  palette: Palette;
}

/** Stand in for icons where there is no icon font, or no room for one. */
export const toneMarks: Record<Tone, string> = {
  none: "○",
  good: "✓",
  busy: "▶",
  warning: "!",
  bad: "✕",
  stale: "↻",
};

type Brush = CanvasRenderingContext2D;

/** Cards are elements while their names can be made out, and there are few enough to move smoothly. */
export function hasElements({ cards }: Scene, { scale, box }: View): boolean {
  if (scale >= 0.65 || scale < 0.35) return scale >= 0.65;
  return cards.filter((card) => overlap(card.box, box)).length <= 250;
}

export function paintStage(
  canvas: HTMLCanvasElement,
  painting: Painting,
  view: View,
  { selected, trace }: { selected: ReadonlySet<string>; trace: Trace },
): void {
  const brush = prepare(canvas, view);
  if (!brush) return;
  const { scene, palette } = painting;
  const cards = scene.cards.filter(({ box }) => overlap(box, view.box));
  paintFrames(brush, painting, view);
  paintEdges(brush, painting, view, trace);
  if (hasElements(scene, view)) return;

  const byFading = Map.groupBy(cards, ({ id }) => trace.ofCard(id) === "faded");
  paintBlocks(brush, painting, byFading.get(true) ?? [], 0.3);
  paintBlocks(brush, painting, byFading.get(false) ?? [], 1);
  brush.fillStyle = palette.focus;
  for (const { id, box } of cards) if (selected.has(id)) fill(brush, box);
  paintMarks(brush, painting, view, cards);
  paintBranchMarks(brush, painting, view, cards);
  paintTitles(brush, painting, view);
}

function paintEdges(brush: Brush, { scene, palette }: Painting, view: View, trace: Trace): void {
  const strokes: Record<Emphasis, { colour: string; width: number; alpha: number }> = {
    faded: { colour: palette.edge, width: 1, alpha: 0.25 },
    plain: { colour: palette.edge, width: 1.2, alpha: 1 },
    lineage: { colour: palette.focus, width: 1.2, alpha: 0.7 },
    near: { colour: palette.focus, width: 2.2, alpha: 1 },
  };
  const crossing = scene.routes.filter(({ box }) => overlap(grown(box, 8), view.box));
  const byEmphasis = Map.groupBy(crossing, trace.ofEdge);
  for (const [emphasis, { colour, width, alpha }] of Object.entries(strokes)) {
    let routes = byEmphasis.get(emphasis as Emphasis) ?? [];
    if (routes.length > maxEdges) {
      routes = routes.filter(({ points }) =>
        [points[0], points.at(-1)].some(
          (end) => end && overlap(view.box, { ...end, width: 0, height: 0 }),
        ),
      );
    }
    if (routes.length > maxEdges) continue;
    const isDense = routes.length > maxWideEdges;
    brush.strokeStyle = colour;
    brush.globalAlpha = isDense && emphasis === "plain" ? 0.5 : alpha;
    for (const route of routes) {
      const wide = width * weightOf(route) * Math.max(0.7, view.scale);
      brush.lineWidth = (isDense ? 1 / devicePixelRatio : wide) / view.scale;
      brush.stroke(new Path2D(outlineOf(route, scene.flow)));
    }
  }
  brush.globalAlpha = 1;
}

/** What needs attention keeps a sign of a readable size, however small its card is. */
function paintMarks(brush: Brush, painting: Painting, view: View, cards: Scene["cards"]): void {
  const maxMarks = 300;
  brush.font = `700 ${11 / view.scale}px ${painting.palette.font}`;
  brush.fillStyle = painting.palette.text;
  brush.textAlign = "center";
  brush.textBaseline = "middle";
  const byTone = Map.groupBy(cards, ({ id }) => painting.looks.get(id)?.tone);
  for (const tone of ["stale", "busy", "warning", "bad"] as const) {
    const members = byTone.get(tone) ?? [];
    for (const { box } of members.length <= maxMarks ? members : []) {
      const { x, y } = centreOf(box);
      brush.fillText(toneMarks[tone], x, y);
    }
  }
}

/** A heavy outline sets the branch's changes apart, however small their cards are. */
function paintBranchMarks(
  brush: Brush,
  { looks, palette }: Painting,
  view: View,
  cards: Scene["cards"],
): void {
  brush.strokeStyle = palette.text;
  for (const { id, box } of cards) {
    const change = looks.get(id)?.mark?.change;
    if (change === undefined) continue;
    brush.lineWidth = (change === "added" || change === "changed" ? 3 : 1) / view.scale;
    brush.strokeRect(box.x, box.y, box.width, box.height);
  }
}

/** A title is whole or left out. */
function paintTitles(brush: Brush, { scene, palette }: Painting, view: View): void {
  brush.font = `600 ${11 / view.scale}px ${palette.font}`;
  brush.textAlign = "left";
  brush.textBaseline = "top";
  const height = 13 / view.scale;
  const taken: Box[] = [];
  const folded = scene.cards.filter(({ subject }) => subject.kind === "folded");
  for (const { title, box } of [...scene.frames, ...folded]) {
    if (!overlap(box, view.box)) continue;
    const label = {
      x: box.x,
      y: box.y + 26 - height,
      width: brush.measureText(title).width,
      height,
    };
    if (taken.some((other) => overlap(other, label))) continue;
    taken.push(label);
    brush.fillStyle = palette.surface;
    fill(brush, label);
    brush.fillStyle = palette.text;
    brush.fillText(title, label.x, label.y);
  }
}

export function paintMinimap(canvas: HTMLCanvasElement, painting: Painting, view: View): void {
  const brush = prepare(canvas, view);
  if (!brush) return;
  paintFrames(brush, painting, view);
  paintBlocks(brush, painting, painting.scene.cards, 1);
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
    brush.globalAlpha = 0.035;
    brush.fill();
    brush.globalAlpha = 1;
    brush.stroke();
  }
}

/** What has no data is hollow, so that it differs from the rest by more than its colour. */
function paintBlocks(
  brush: Brush,
  { looks, palette }: Painting,
  cards: Scene["cards"],
  alpha: number,
): void {
  for (const [tone, members] of Map.groupBy(cards, ({ id }) => looks.get(id)?.tone ?? "none")) {
    brush.fillStyle = brush.strokeStyle = palette[tone];
    brush.globalAlpha = 0.6 * alpha;
    brush.lineWidth = 1 / brush.getTransform().a;
    for (const { box } of members) {
      if (tone === "none") brush.strokeRect(box.x, box.y, box.width, box.height);
      else fill(brush, box);
    }
  }
  brush.globalAlpha = 1;
}

function fill(brush: Brush, { x, y, width, height }: Box): void {
  brush.fillRect(x, y, width, height);
}
