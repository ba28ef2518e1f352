/** Gives memory back soon after a burst of work, where Node would sit on it for half a minute. */

const quietMs = 3_000;
// A collection takes tens of milliseconds, which less than this is not worth.
const minGrowthBytes = 8 * 2 ** 20;

let timer: NodeJS.Timeout | undefined;
let tidySize = 0;

export function tidyHeapSoon(): void {
  clearTimeout(timer);
  timer = setTimeout(() => {
    if (process.memoryUsage.rss() - tidySize < minGrowthBytes) return;
    globalThis.gc?.({ type: "major", execution: "sync", flavor: "last-resort" });
    tidySize = process.memoryUsage.rss();
  }, quietMs).unref();
}
