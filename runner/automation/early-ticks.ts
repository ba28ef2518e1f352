/**
 * A run that ends prompts a condition sensor's tick, so that a chain does not wait an interval at
 * each link. A condition that always holds would then run without a pause. So until its interval is
 * over, or someone else has run something, a sensor asks for nothing twice.
 */
import type { RunRequest } from "../../common/model/trigger.ts";

export class EarlyTicks {
  private readonly requested = new Set<string>();
  private regularAt = 0;

  /** When the sensor ticks unprompted. */
  get due(): number {
    return this.regularAt;
  }

  forgetRequests(): void {
    this.requested.clear();
  }

  /** Whether the tick stands. If not, it is as though it had never been. */
  admit(at: number, intervalMs: number, requests: RunRequest[]): boolean {
    if (at >= this.regularAt) {
      this.regularAt = at + intervalMs;
      this.forgetRequests();
    }
    const asked = requests.flatMap(subjectsOf);
    if (asked.some((subject) => this.requested.has(subject))) return false;
    for (const subject of asked) this.requested.add(subject);
    return true;
  }
}

function subjectsOf({ selection, partition, cells }: RunRequest): string[] {
  const { name, assets = [], checks = [] } = selection;
  const things = assets.length > 0 ? assets : checks.length > 0 ? checks : [name];
  const pairs = cells?.flatMap(({ asset, partitions }) => partitions.map((key) => [asset, key]));
  return (pairs ?? things.map((thing) => [thing, partition])).map((pair) => JSON.stringify(pair));
}
