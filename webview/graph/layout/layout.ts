import { placeInColumns } from "./columns.ts";
import { placeWithDagre } from "./dagre.ts";
import type { Placement, Shape } from "./shape.ts";

// dagre untangles edges far better, but takes 0.3 s for 100 assets and 18 s for 1,000.
const maxCardsForDagre = 120;
// It also makes room for every edge, which turns a dense graph into mostly wiring.
const maxEdgesForDagre = (cards: number): number => 40 + 1.5 * cards;

export function layOut(shape: Shape): Placement {
  const cards = shape.cards.length;
  const small = cards <= maxCardsForDagre && shape.edges.length <= maxEdgesForDagre(cards);
  return small ? placeWithDagre(shape) : placeInColumns(shape);
}
