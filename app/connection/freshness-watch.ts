/** Freshness changes with the clock alone, which no event of the runner's tells of. */
import type { AssetStatus } from "../../common/model/asset-status.ts";
import { endOfState, freshnessAt } from "../../common/model/freshness.ts";

// A timer stands still while the machine sleeps, so the clock is read this often.
const longestWaitMs = 5_000;

export class FreshnessWatch {
  private readonly onDeadline: () => void;
  private timer?: NodeJS.Timeout;

  constructor(onDeadline: () => void) {
    this.onDeadline = onDeadline;
  }

  /** Returns the statuses as they are now, and calls back when the first of them will differ. */
  follow(statuses: AssetStatus[]): AssetStatus[] {
    const now = Date.now();
    let next = Infinity;
    const current = statuses.map((status) => {
      if (!status.freshness) return status;
      const freshness = freshnessAt(status.freshness, now);
      next = Math.min(next, endOfState(freshness));
      return { ...status, freshness };
    });
    this.waitUntil(next);
    return current;
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private waitUntil(time: number): void {
    this.stop();
    if (time === Infinity) return;
    const look = (): void => (Date.now() >= time ? this.onDeadline() : this.waitUntil(time));
    this.timer = setTimeout(look, Math.min(time - Date.now(), longestWaitMs)).unref();
  }
}
