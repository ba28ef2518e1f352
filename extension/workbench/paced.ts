// Runs change faster than a busy window can draw, and it would work through every state in turn.
const pauseMs = 200;

/** Draws at once, and then at most once in each pause, however often it is asked to. */
export function paced(draw: () => void): () => void {
  let pausing = false;
  let wanted = false;
  return function requestDrawing(): void {
    wanted = pausing;
    if (pausing) return;
    pausing = true;
    setTimeout(() => {
      pausing = false;
      if (wanted) requestDrawing();
    }, pauseMs);
    draw();
  };
}
