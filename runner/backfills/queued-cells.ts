/** Shows the partitions that a backfill has yet to launch as queued. */
import { orUnpartitioned, type Subject } from "../../common/model/partitions.ts";
import type { PlannedRun } from "../store/backfill-plan.ts";
import type { Activity } from "../store/partitions/activity.ts";

/** Runs that are for the same rows share one claim, so that the cost is that of their keys. */
interface Shared {
  owner: string;
  subjects: Subject[];
  partitions: Set<string>;
}

export class QueuedCells {
  private readonly activity: Activity;
  private readonly backfill: string;
  private readonly claims = new Map<string, Shared>();

  constructor(
    activity: Activity,
    backfill: string,
    runs: PlannedRun[],
    subjectsOf: (run: PlannedRun) => Subject[],
  ) {
    this.activity = activity;
    this.backfill = backfill;
    for (const run of runs) {
      const owner = this.ownerOf(run);
      const claim = this.claims.get(owner) ?? {
        owner,
        subjects: subjectsOf(run),
        partitions: new Set(),
      };
      for (const key of orUnpartitioned(run.partitions)) claim.partitions.add(key);
      this.claims.set(owner, claim);
    }
    for (const claim of this.claims.values()) this.publish(claim);
  }

  remove(run: PlannedRun): void {
    const claim = this.claims.get(this.ownerOf(run));
    if (!claim) return;
    for (const key of orUnpartitioned(run.partitions)) claim.partitions.delete(key);
    this.publish(claim);
  }

  clear(): void {
    for (const claim of this.claims.values()) {
      claim.partitions.clear();
      this.publish(claim);
    }
  }

  private publish({ owner, subjects, partitions }: Shared): void {
    const claim = { state: "queued", partitions, backfill: this.backfill } as const;
    for (const subject of subjects)
      this.activity.set(subject, owner, partitions.size > 0 ? claim : undefined);
  }

  private ownerOf({ stage, assets }: PlannedRun): string {
    return JSON.stringify([this.backfill, stage, assets]);
  }
}
