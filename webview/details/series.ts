import type { Materialization } from "../../common/model/asset-status.ts";
import { formatMoment } from "../plain/format.ts";

export interface Series {
  name: string;
  points: { label: string; value: number }[];
}

const byKey = new Intl.Collator("en", { numeric: true });

/**
 * Each numeric metadata entry that has more than one value, given history with the newest first.
 * A partitioned asset has a point for each partition, and any other one for each materialization.
 */
export function seriesOf(history: Materialization[]): Series[] {
  const partitioned = history[0]?.partition !== undefined;
  const series = new Map<string, Map<string | number, Series["points"][number]>>();
  for (const [position, { at, partition, metadata }] of history.toReversed().entries()) {
    if (partitioned !== (partition !== undefined)) continue;
    for (const [name, { kind, value }] of Object.entries(metadata)) {
      if (kind !== "number") continue;
      const points = series.get(name) ?? new Map<string | number, Series["points"][number]>();
      series.set(
        name,
        points.set(partition ?? position, { label: partition ?? formatMoment(at), value }),
      );
    }
  }
  return [...series].flatMap(([name, byPlace]) => {
    const points = [...byPlace.values()];
    if (partitioned) points.sort((a, b) => byKey.compare(a.label, b.label));
    return points.length > 1 ? { name, points } : [];
  });
}
