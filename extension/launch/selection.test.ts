import { expect, test } from "vitest";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import { asset, graph, keys } from "../testing/graphs.ts";
import { lastAttemptedPartition, selectionSlug } from "./selection.ts";

const slug = (...names: string[]) => selectionSlug({ kind: "assets", keys: keys(...names) });

test("a slug is readable, and does not depend on order", () => {
  expect(slug("shop/orders", "revenue")).toBe("revenue+shop.orders");
  expect(slug("revenue", "shop/orders")).toBe("revenue+shop.orders");
});

test("every selection gets one short folder name of its own", () => {
  const many = Array.from({ length: 200 }, (_, index) => `table_${index}`);
  const queries = ["..", "../..", "a+", "+a", "a b", "a_b", "a.b", "a/b", "*"];
  const slugs = [
    ...queries.map((query) => selectionSlug({ kind: "query", query })),
    slug(...many),
    slug(...many, "z"),
  ];
  expect(new Set(slugs).size).toBe(slugs.length);
  for (const name of slugs) expect(name).toMatch(/^[\w+][\w+.-]{0,99}$/);
});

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
  const last = (...names: string[]) => lastAttemptedPartition(assets, statuses, keys(...names));

  expect(last("raw")).toBe("2026-01-05");
  expect(last("raw", "clean", "rollup")).toBe("2026-01-02");
  expect(last("rollup")).toBeUndefined();
  expect(last("ranged")).toBeUndefined();
});
