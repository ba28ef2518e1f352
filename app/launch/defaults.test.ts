import { expect, test } from "vitest";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import type { CodeLocation } from "../../common/model/code-location.ts";
import { refusalOf } from "../../common/protocol/refusals.ts";
import { asset, graph, keys } from "../testing/graphs.ts";
import { defaultPartition } from "./defaults.ts";
import { remedyFor } from "./remedy.ts";

const location = {} as CodeLocation;

test("the last partition is the newest attempt's, among partitioned assets", () => {
  const partitions = { kind: "daily", summary: "daily" } as const;
  const daily = ["raw", "clean", "ranged"].map((key) => asset(key, { partitions }));
  const assets = graph({ assets: [...daily, asset("rollup")] });
  const statuses = [
    ["raw", "2026-01-05"],
    ["clean", "2026-01-02"],
    ["rollup", "2026-01-09"],
    ["ranged", "2026-01-01...2026-01-09"],
  ].map(([key, partition], at) => ({ key, attempt: { at, partition } }) as AssetStatus);
  const last = (...names: string[]) =>
    defaultPartition(
      { graph: assets, statuses },
      { location, selection: { kind: "assets", keys: keys(...names) } },
    );

  expect(last("raw")).toEqual({ kind: "key", key: "2026-01-05" });
  expect(last("raw", "clean", "rollup")).toEqual({ kind: "key", key: "2026-01-02" });
  expect(last("rollup")).toEqual({ kind: "latest" });
  expect(last("ranged")).toEqual({ kind: "latest" });
});

test.each([
  [refusalOf("unknown-asset", { asset: "partition_stats" }), undefined],
  [refusalOf("unknown-job", { name: "partitioned differently" }), undefined],
  [refusalOf("partition-needed", { latest: "a" }), "choose-partition"],
  [refusalOf("mixed-partitions", { assets: "a and b" }), "backfill"],
])("the way out of %j goes by its code", (refused, remedy) =>
  expect(remedyFor(refused)).toBe(remedy),
);
