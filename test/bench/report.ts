/** What a benchmark returns, and the arithmetic that they share. */

export interface Figure {
  name: string;
  /** The measured value that the target is about: a ratio beside Dagster, where there is one. */
  value: number;
  unit: string;
  /** The raw measurements behind it, in words: "Daglens 0.6 s, Dagster 11.5 s". */
  detail: string;
  target?: { atLeast: number } | { atMost: number };
}

export function percentile(samples: number[], share: number): number {
  const sorted = samples.toSorted((a, b) => a - b);
  return sorted[Math.min(sorted.length - 1, Math.floor(sorted.length * share))]!;
}

export const median = (samples: number[]) => percentile(samples, 0.5);

export async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
