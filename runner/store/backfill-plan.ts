/** What a backfill will run, and in what order. It is stored, so that a later runner can go on. */
import type { AssetKey } from "../../common/model/asset-key.ts";

/** Assets that can share a run. A job of ops is one stage, with no assets. */
export interface Stage {
  assets: AssetKey[];
  /** The parents of its assets. Its runs are held back only by a failure of one of these. */
  reads: AssetKey[];
  /** The stages that must end before any of its runs starts. */
  after: number[];
  sequential: boolean;
}

export interface PlannedRun {
  stage: number;
  /** Absent if the run is of all the stage's assets. */
  assets?: AssetKey[];
  /** Neighbours, oldest first. Empty for assets without partitions. */
  partitions: string[];
  /** The runs that must end first. */
  needs: number[];
}

/** Stages and runs refer to each other by position, and only to earlier ones. */
export interface BackfillPlan {
  stages: Stage[];
  runs: PlannedRun[];
}

export function assetsOf({ stages }: Pick<BackfillPlan, "stages">, run: PlannedRun): AssetKey[] {
  return run.assets ?? stages[run.stage]?.assets ?? [];
}

export function partitionLabel({ partitions }: PlannedRun): string | undefined {
  return partitions.length > 1
    ? `${partitions[0] ?? ""}...${partitions.at(-1) ?? ""}`
    : partitions[0];
}
