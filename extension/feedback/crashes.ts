/** The policy for a helper process that dies: bring it back, say so once, and never loop. */

const maxRestarts = 4;
const windowMilliseconds = 3 * 60_000;

export type CrashResponse = "restart-and-tell" | "restart" | "give-up";

export class Crashes {
  private readonly times: number[] = [];

  record(now: number): CrashResponse {
    this.times.push(now);
    if (this.times.length === 1) return "restart-and-tell";
    const recent = this.times.filter((time) => now - time < windowMilliseconds);
    return recent.length > maxRestarts ? "give-up" : "restart";
  }
}
