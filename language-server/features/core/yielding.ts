/** Busy code cannot hear the editor, so long work stops between files to let messages in. */
import { setImmediate as nextTurn } from "node:timers/promises";
import { LSPErrorCodes, ResponseError, type CancellationToken } from "vscode-languageserver";

// Shorter than a keystroke, and long enough that yielding costs next to nothing.
const usualSliceMs = 15;

/** Undefined if the work was superseded, and so left unfinished. */
export async function runYielding<Result>(
  work: Generator<void, Result>,
  superseded: AbortSignal,
  sliceMs = usualSliceMs,
): Promise<Result | undefined> {
  for (let sliceEnd = performance.now() + sliceMs; !superseded.aborted;) {
    const step = work.next();
    if (step.done) return step.value;
    if (performance.now() < sliceEnd) continue;
    await nextTurn();
    sliceEnd = performance.now() + sliceMs;
  }
  return undefined;
}

/** A request that the editor has withdrawn, as it does at the next keystroke, costs nothing. */
export function unlessCanceled<Request, Result>(
  handle: (request: Request) => Result,
): (request: Request, token: CancellationToken) => Promise<Awaited<Result>> {
  return async (request, token): Promise<Awaited<Result>> => {
    await nextTurn();
    if (token.isCancellationRequested)
      throw new ResponseError(LSPErrorCodes.RequestCancelled, "The request was canceled.");
    return await handle(request);
  };
}
