/** Tries several ways to lay a graph out, and takes the one that reads best in the room. */
import { placeInColumns } from "./columns.ts";
import { draftLayers, type Draft } from "./layered/layered.ts";
import type { Staging } from "./layered/stages.ts";
import {
  legibleScale,
  maxOpeningScale,
  type Placement,
  type Request,
  type Style,
} from "./shape.ts";

// Beyond this, the edges of a whole graph cannot be followed however they are led.
const maxCardsForLayers = 1_500;
// Beyond this, no style fits a screen, so only the most sparing one is tried.
const maxCardsForChoice = 150;
// Names are no easier to read for being larger than this.
const ampleScale = 0.9;
// How much larger a graph must come out to be drawn without its details, or from top to bottom.
const bias = { detailed: 1.14, compact: 1, right: 1.18, down: 1 };

export function layOut(request: Request): Placement {
  const { shape, room } = request;
  const styles = stylesFor(request);
  const { length } = shape.cards;
  let best: { draft: Draft; merit: number } | undefined;
  for (const style of length > 0 && length <= maxCardsForLayers ? styles : []) {
    for (const staging of stagingsFor(request, style)) {
      const draft = draftLayers(shape, style, room, staging);
      if (!draft) continue;
      const merit = meritOf(draft, style);
      if (!best || merit > best.merit) best = { draft, merit };
    }
  }
  const { flow = "right", density = "compact" } = request;
  return best?.draft.finish() ?? placeInColumns(shape, { flow, density });
}

/** Mostly the size of its names when all of it is shown, which is worth some tangle but not much. */
function meritOf({ scales, crossings, detours }: Draft, { flow, density }: Style): number {
  const [tight, loose] = [Math.min(...scales), Math.max(...scales)];
  const tidiness = bias[flow] / ((1 + detours) ** 0.5 * (1 + crossings) ** 0.1);
  // What has to be panned is best panned in one direction only.
  if (tight < legibleScale) return 0.8 * tight ** 0.7 * Math.min(1, loose) ** 0.3 * tidiness;
  const filled = Math.min(maxOpeningScale, tight) / loose;
  return Math.min(ampleScale, tight) * filled ** 0.1 * bias[density] * tidiness;
}

function stylesFor({ shape, flow, density }: Request): Style[] {
  if (shape.cards.length > maxCardsForChoice)
    return [{ flow: flow ?? "right", density: density ?? "compact" }];
  const flows = flow ? [flow] : (["right", "down"] as const);
  const densities = density ? [density] : (["detailed", "compact"] as const);
  return flows.flatMap((each) => densities.map((kind) => ({ flow: each, density: kind })));
}

/** First with columns of any breadth, and then with ones that wrap at about the room's. */
function stagingsFor({ shape, room }: Request, { flow, density }: Style): Staging[] {
  const area = shape.cards.reduce((sum, { sizes }) => {
    const { width, height } = sizes[density];
    return sum + (width + 50) * (height + 12);
  }, 0);
  const screens = Math.max(1, Math.sqrt(area / (room.width * room.height)));
  const breadth = screens * (flow === "right" ? room.height : room.width);
  const factors = shape.cards.length > maxCardsForChoice ? [1.3] : [1.5, 1.2, 1, 0.8];
  const wrapped = [Infinity, ...factors].map((each) => ({ limit: each * breadth, inTurn: true }));
  return shape.frames.length > 1 ? [...wrapped, { limit: Infinity, inTurn: false }] : wrapped;
}
