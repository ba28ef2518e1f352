import type { PartitionState, PartitionSummary } from "../../common/model/asset-status.ts";
import { foldStates, hasData, type MatrixSection } from "../../common/model/partitions.ts";
import { isNested } from "./cell-appearance.ts";

const byUrgency: PartitionState[] = [
  "materialized",
  "outdated",
  "missing",
  "queued",
  "check-failed",
  "failed",
  "running",
];

/** Gives each partition the most urgent of its states among the section's assets, or its job's. */
export function overview({ keys, rows }: MatrixSection): PartitionSummary {
  const ranks = new Uint8Array(keys.length);
  for (const { stretches } of rows.filter(({ subject }) => !isNested(subject))) {
    let index = 0;
    for (const { state, length } of stretches) {
      const rank = byUrgency.indexOf(state);
      for (const end = index + length; index < end; index++)
        ranks[index] = Math.max(rank, ranks[index] ?? 0);
    }
  }
  const states = Array.from(ranks, (rank) => byUrgency[rank] ?? "missing");
  return {
    total: keys.length,
    materialized: states.filter(hasData).length,
    stretches: foldStates(states),
  };
}
