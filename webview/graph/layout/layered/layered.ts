/** The careful layout: cards in columns, and edges in lanes between them, so that none is hidden. */
import type { Size } from "../geometry.ts";
import { legibleScale, maxOpeningScale, type Placement, type Shape, type Style } from "../shape.ts";
import { columnsOf, drawUp, lengthOf } from "./draw-up.ts";
import { modelOf } from "./items.ts";
import { addLanes, columnsPassed } from "./lanes.ts";
import { settle, stackOf, straighten, type Stack } from "./stack.ts";
import { assignColumns, type Staging } from "./stages.ts";
import { untangle } from "./untangle.ts";

/** A rough layout, which is enough to compare it with others. */
export interface Draft {
  /** At which it fits the room, along the flow and across it. */
  scales: number[];
  /** How many other edges, and how many columns, an edge crosses on average. */
  crossings: number;
  detours: number;
  finish: () => Placement;
}

interface Arrangement {
  stack: Stack;
  crossings: number;
  length: number;
  scales: number[];
}

// Lanes cost as much as cards, and a chain with long edges has a number that grows as its square.
const maxLanes = 20_000;
// Sweeps times items. A larger graph gets fewer sweeps, so that it opens as soon.
const effort = 12_000;
const draftSweeps = 3;

/** Undefined if the edges are too long to be given lanes. */
export function draftLayers(
  shape: Shape,
  style: Style,
  room: Size,
  staging: Staging,
): Draft | undefined {
  const model = modelOf(shape, style);
  assignColumns(model, staging);
  const passed = model.links.reduce((sum, link) => sum + columnsPassed(link), 0);
  if (passed > maxLanes) return undefined;
  addLanes(model);

  const isRight = style.flow === "right";
  const [along, across] = isRight ? [room.width, room.height] : [room.height, room.width];
  const minGutter = isRight && shape.edges.some(({ labelled }) => labelled) ? 76 : 36;
  const arrange = (sweeps: number, rounds: number): Arrangement => {
    const crossings = untangle(model, across, sweeps);
    const stack = stackOf(model);
    settle(stack, 0, rounds);
    const length = lengthOf(columnsOf(model, minGutter));
    return { crossings, stack, length, scales: [along / length, across / stack.breadth] };
  };

  const draft = arrange(draftSweeps, 4);
  return {
    scales: draft.scales,
    crossings: draft.crossings / Math.max(1, model.links.length),
    detours: passed / Math.max(1, model.links.length),
    finish() {
      const sweeps = Math.max(4, Math.min(36, effort / draft.stack.rows.length));
      const { stack, length, scales } = arrange(sweeps, 10);
      const scale = Math.min(maxOpeningScale, ...scales);
      // What has to be panned anyway is better off with wider gutters than with a screen's shape.
      const filled =
        scale < legibleScale
          ? { width: 1.15 * length, height: Math.max(across, stack.breadth) }
          : { width: along / scale, height: across / scale };
      settle(stack, filled.height, 60);
      straighten(stack);
      return drawUp(model, columnsOf(model, minGutter), filled, style);
    },
  };
}
