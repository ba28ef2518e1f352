import { placeInColumns } from "./columns.ts";
import { placeWithDagre } from "./dagre.ts";
import type { Placement, Shape } from "./shape.ts";

// dagre untangles edges far better, but takes 0.3 s for 100 assets and 18 s for 1,000.
const maxForDagre = { cards: 120, edges: 240 };

export function layOut(shape: Shape): Placement {
  const small = shape.cards.length <= maxForDagre.cards && shape.edges.length <= maxForDagre.edges;
  return small ? placeWithDagre(shape) : placeInColumns(shape);
}
