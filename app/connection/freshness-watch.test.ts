import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { assetState } from "../../common/model/asset-state.ts";
import type { AssetStatus } from "../../common/model/asset-status.ts";
import { FreshnessWatch } from "./freshness-watch.ts";

const hour = 3_600_000;
const orders = {
  key: "orders",
  latest: { at: 0, metadata: {} },
  checks: [],
  freshness: { state: "fresh", policy: "", warnAt: hour, failAt: 2 * hour },
} as unknown as AssetStatus;

beforeEach(() => void vi.useFakeTimers({ now: 0 }));
afterEach(() => void vi.useRealTimers());

/** The words that each redraw would show. */
function watched(status: AssetStatus) {
  const shown: string[] = [];
  const draw = () =>
    shown.push(assetState({ execution: "materializable" }, watch.follow([status])[0]).words);
  const watch: FreshnessWatch = new FreshnessWatch(draw);
  draw();
  return shown;
}

test("views are redrawn at each deadline, and only then", () => {
  const shown = watched(orders);
  vi.advanceTimersByTime(hour - 1);
  expect(shown).toEqual(["materialized, fresh"]);
  vi.advanceTimersByTime(1);
  expect(shown.at(-1)).toBe("materialized, due soon");
  vi.advanceTimersByTime(hour);
  expect(shown.slice(2)).toEqual(["materialized, overdue"]);
  expect(vi.getTimerCount()).toBe(0);
});

test("a deadline that passed while the machine slept shows within seconds", () => {
  const shown = watched({ ...orders, outdated: { reason: "code", root: "/", changes: [] } });
  vi.setSystemTime(9 * hour);
  vi.advanceTimersByTime(5_000);
  expect(shown).toEqual(["outdated, its code may have changed", "outdated, overdue"]);
});
