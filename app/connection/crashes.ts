/** The policy for a helper process that dies: bring it back, say so once, and never loop. */

const maxRestarts = 4;
const windowMilliseconds = 3 * 60_000;

export type CrashResponse = "restart-and-notify" | "restart" | "give-up";

export class Crashes {
  private recent: number[] = [];

  /** A crash after a quiet spell is news again. */
  record(now: number): CrashResponse {
    this.recent = [...this.recent.filter((time) => now - time < windowMilliseconds), now];
    if (this.recent.length === 1) return "restart-and-notify";
    return this.recent.length > maxRestarts ? "give-up" : "restart";
  }
}
