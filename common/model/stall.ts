/** A process that outlives its step's result. Dagster waits for it, and so does a run here. */
import type { ThreadStack } from "./run-event.ts";

export const stallWords = "has its result, but its process has not ended. The run waits for it.";

// The deepest frames say what a thread waits for.
const maxFrames = 8;

/** The main thread is left out when all that it does is wait for the others. */
export function tellingThreads(threads: ThreadStack[]): ThreadStack[] {
  const telling = threads.filter(({ frames }) => frames.at(-1)?.function !== "_shutdown");
  return telling.length > 0 ? telling : threads;
}

export function stackLines(threads: ThreadStack[], nameFile: (file: string) => string): string[] {
  return tellingThreads(threads).flatMap(({ name, frames }) => [
    `${name} is at`,
    ...frames
      .toReversed()
      .filter(({ user }, depth) => user || depth < maxFrames)
      .map((at) => `  ${nameFile(at.file)}:${at.line} in ${at.function}  ${at.code}`),
  ]);
}
