/** Gives memory back soon after a burst of work, where Node would sit on it for half a minute. */

const quietMs = 3_000;
// A collection takes tens of milliseconds, which less than this is not worth.
const minGrowthBytes = 4 * 2 ** 20;

const releases = new Set<() => void>();
let timer: NodeJS.Timeout | undefined;
let tidySize = 0;

/** `release` is called once, just before, to drop what is large and quick to read again. */
export function tidyHeapSoon(release?: () => void): void {
  if (release) releases.add(release);
  clearTimeout(timer);
  timer = setTimeout(tidy, quietMs).unref();
}

function tidy(): void {
  if (releases.size === 0 && heapSize() - tidySize < minGrowthBytes) return;
  for (const release of releases) release();
  releases.clear();
  globalThis.gc?.({ type: "major", execution: "sync", flavor: "last-resort" });
  tidySize = heapSize();
}

function heapSize(): number {
  const { heapTotal, external } = process.memoryUsage();
  return heapTotal + external;
}
