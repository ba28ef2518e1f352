/** Limits on steps that hold across all the runs of a runner. */

export class Pools {
  private readonly inUse = new Map<string, number>();
  private waiting = new Set<() => void>();

  /**
   * Takes a place in each of the pools, given with their limits, and returns how to give them
   * back. If one is full it takes none, and calls `retry` once some place is free.
   */
  claim(limits: Record<string, number>, retry: () => void): (() => void) | undefined {
    const pools = Object.entries(limits);
    if (pools.some(([pool, limit]) => (this.inUse.get(pool) ?? 0) >= limit)) {
      this.waiting.add(retry);
      return undefined;
    }
    const count = (change: number): void => {
      for (const [pool] of pools) this.inUse.set(pool, (this.inUse.get(pool) ?? 0) + change);
    };
    count(1);
    return () => {
      count(-1);
      const waiting = this.waiting;
      this.waiting = new Set();
      for (const wake of waiting) wake();
    };
  }
}
