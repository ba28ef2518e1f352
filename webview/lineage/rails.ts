/** Draws edges as rails beside a list, like a commit graph. An asset's rail runs to its last reader. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { AssetIndex } from "../assets/asset-index.ts";

/** What one row shows. Numbers are lanes, counted from the left. */
export interface Rails {
  lane: number;
  /** Rails that feed this row's asset. */
  joins: number[];
  /** Rails that pass this row from top to bottom. One may also join. */
  passes: number[];
  /** Whether this row's asset starts a rail. */
  continues: boolean;
}

export function layRails(index: AssetIndex, keys: AssetKey[]): Rails[] {
  const rows = new Map(keys.map((key, row) => [key, row]));
  const lanes: ({ key: AssetKey; lastRow: number } | undefined)[] = [];
  return keys.map((key, row) => {
    const node = index.get(key);
    const joins = lanes.flatMap((rail, lane) =>
      rail && node?.upstream.includes(rail.key) ? lane : [],
    );
    for (const lane of joins) if (lanes[lane]?.lastRow === row) lanes[lane] = undefined;
    const passes = lanes.flatMap((rail, lane) => (rail ? lane : []));
    const lane = joins.find((each) => !lanes[each]) ?? [...lanes, undefined].indexOf(undefined);
    const lastRow = Math.max(row, ...(node?.downstream.map((each) => rows.get(each) ?? row) ?? []));
    lanes[lane] = lastRow > row ? { key, lastRow } : undefined;
    return { lane, joins, passes, continues: lastRow > row };
  });
}
