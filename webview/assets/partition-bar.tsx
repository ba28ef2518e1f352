import type { ReactNode } from "react";
import type { Tone } from "../../common/model/appearance.ts";
import type { PartitionState, PartitionSummary } from "../../common/model/asset-status.ts";
import { formatNumber } from "../plain/format.ts";

const tones: Record<PartitionState, Tone> = {
  materialized: "good",
  outdated: "stale",
  "check-failed": "warning",
  failed: "bad",
  queued: "busy",
  running: "busy",
  missing: "none",
};

/** Every partition, oldest on the left. Trouble stands taller, so it shows without colour. */
export function PartitionBar({ summary }: { summary: PartitionSummary }): ReactNode {
  const label = `Partitions: ${describePartitions(summary)}`;
  let start = 0;
  const outlines = new Map<PartitionState, string>();
  for (const { state, length } of summary.stretches) {
    // One day in ten years must still be seen.
    const width = Math.max(length, summary.total / 100);
    const left = Math.min(start, summary.total - width);
    const [top, height] = state === "failed" || state === "check-failed" ? [0, 8] : [2, 4];
    const outline = `M${left} ${top}h${width}v${height}h${-width}z`;
    outlines.set(state, (outlines.get(state) ?? "") + outline);
    start += length;
  }
  return (
    <span className="partition-bar">
      <svg
        role="img"
        aria-label={label}
        viewBox={`0 0 ${Math.max(1, summary.total)} 8`}
        preserveAspectRatio="none"
      >
        <title>{label}</title>
        <rect y={2} width="100%" height={4} />
        {Object.entries(tones).map(([state, tone]) => {
          const outline = outlines.get(state as PartitionState);
          return tone !== "none" && outline && <path key={state} d={outline} data-tone={tone} />;
        })}
      </svg>
      <span aria-hidden>
        {summary.materialized}/{summary.total}
      </span>
    </span>
  );
}

export function describePartitions({ stretches }: PartitionSummary): string {
  const counts = new Map(Object.keys(tones).map((state) => [state, 0]));
  for (const { state, length } of stretches) counts.set(state, (counts.get(state) ?? 0) + length);
  const parts = [...counts]
    .filter(([, count]) => count > 0)
    .map(([state, count]) => `${formatNumber(count)} ${state.replace("-", " ")}`);
  return parts.join(", ") || "none yet";
}
