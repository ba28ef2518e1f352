/** The code that no run executes, such as a script that makes sample data. */
import type { Modules } from "./modules.ts";
import { isPauseDue } from "./pauses.ts";
import type { Piece } from "./pieces.ts";
import { isMainBlock } from "./uses.ts";

/** Main blocks, and the plain functions that only idle code names. `isNamed` tells of a name outside Python. */
export function* idlePieces(
  modules: Modules,
  isNamed: (name: string) => boolean,
): Generator<void, Set<Piece>> {
  const idle = new Set<Piece>();
  const running: Piece[] = [];
  for (const piece of modules.turns.keys()) {
    const { node } = piece;
    const isPlain = node.kind === "function" && node.decorators.length === 0;
    if (isPlain ? !isNamed(piece.name) : node.kind === "if" && isMainBlock(node)) idle.add(piece);
    else running.push(piece);
  }
  for (const piece of running) {
    for (const {
      meaning: { ends },
    } of modules.meaningsIn(piece))
      for (const { variable } of ends)
        for (const binder of variable.binders) if (idle.delete(binder)) running.push(binder);
    if (isPauseDue()) yield;
  }
  return idle;
}
