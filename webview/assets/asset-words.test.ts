import { expect, test } from "vitest";
import { assetAppearance } from "../../common/model/appearance.ts";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import { asset } from "../testing/graphs.ts";
import { assetName, causeOf } from "./asset-words.ts";

const orders = asset("orders");
const latest = { at: 0, metadata: {} };
const failedCheck = {
  at: 0,
  name: "positive",
  passed: false,
  metadata: { bad: { kind: "number", value: 1 } },
};
const error = { type: "ValueError", message: "no rows\nat all", frames: [], causes: [] };
const statusOf = (parts: object) => ({ key: orders.key, checks: [], ...parts }) as AssetStatus;

const cases: [string, object][] = [
  ["never run", {}],
  ["materialized", { latest, attempt: { state: "succeeded" } }],
  [
    "materialized, 31 of 60 partitions",
    { latest, partitions: { materialized: 31, total: 60, stretches: [] } },
  ],
  ["materialized, 1 check failed", { latest, checks: [failedCheck] }],
  [
    "outdated, raw is newer",
    { latest, outdated: { reason: "input", upstream: "raw", change: "rebuilt" } },
  ],
  ["queued", { latest, attempt: { state: "queued" } }],
  ["running", { latest, attempt: { state: "running" } }],
  ["failed", { latest, attempt: { state: "failed", error } }],
  ["blocked by positive", { attempt: { state: "blocked", by: "positive" } }],
];

test.each(cases)("an asset is named with its state: %s", (words, parts) => {
  expect(assetName(orders, statusOf(parts))).toBe(`orders: ${words}`);
});

test("no two states share an icon, so colour is never needed", () => {
  const icons = cases.map(([, parts]) => assetAppearance(orders, statusOf(parts)).icon);
  expect(new Set(icons).size).toBe(cases.length);
});

test("a failed partition still shows when a later one has succeeded", () => {
  const stretches = [
    { state: "failed", length: 2 },
    { state: "materialized", length: 1 },
  ];
  const status = statusOf({ latest, attempt: { state: "succeeded" }, partitions: { stretches } });
  expect(assetAppearance(orders, status)).toMatchObject({
    tone: "warning",
    words: "materialized, 2 partitions failed",
  });
});

test("trouble comes with its cause", () => {
  const detail = (parts: object) => causeOf(statusOf(parts))?.text;
  expect(detail({ checks: [failedCheck] })).toBe("positive · bad 1");
  expect(detail({ attempt: { state: "failed", error } })).toBe("ValueError: no rows");
  expect(
    detail({ attempt: { state: "running", wait: { on: "lock", path: "/data/shop.duckdb" } } }),
  ).toBe("waiting for the lock on shop.duckdb");
});
