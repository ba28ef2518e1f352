/** What a benchmark returns, and the arithmetic that they share. */
import { readFileSync } from "node:fs";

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

export async function medianOf(count: number, sample: () => Promise<number>): Promise<number> {
  const samples = [];
  while (samples.length < count) samples.push(await sample());
  return median(samples);
}

export async function milliseconds(work: () => unknown): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const seconds = (ms: number) => `${(ms / 1000).toFixed(2)} s`;

/** The memory (PSS) of these processes, in bytes. One that has just ended counts as none. */
export function memoryOf(pids: number[]): number {
  const kilobytes = (pid: number) => {
    try {
      return Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))![1]);
    } catch {
      return 0;
    }
  };
  return pids.reduce((sum, pid) => sum + 1024 * kilobytes(pid), 0);
}

export const megabytesOf = (pids: number[]) => memoryOf(pids) / 2 ** 20;

/** The processor time of these processes and of their ended children, in milliseconds. */
export function processorTimeOf(pids: number[]): number {
  const fields = (pid: number) =>
    readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1]!.split(" ");
  return pids
    .flatMap((pid) => fields(pid).slice(11, 15))
    .reduce((sum, ticks) => sum + 10 * Number(ticks), 0);
}
