import { expect, test, vi } from "vitest";
import type { StepKey } from "../../common/model/run-event.ts";
import type { Step } from "../../common/model/step.ts";
import { afterCrash } from "./crash.ts";
import type { TagLimit } from "./plan.ts";
import { Pools } from "./pools.ts";
import { Slots } from "./slots.ts";
import { plan } from "./testing/play.ts";

function started(
  steps: Record<string, Record<string, string>>,
  tagLimits: TagLimit[],
  maxConcurrent = 9,
) {
  const slots = new Slots({ maxConcurrent, tagLimits });
  for (const [key, tags] of Object.entries(steps))
    slots.enqueue(key as StepKey, { ...plan(key)[0]!, tags });
  return Object.keys(steps).flatMap(() => slots.take(() => true) ?? []);
}

test("higher priority goes first, and equals keep their order", () => {
  const [low, high] = [{ "dagster/priority": "-1" }, { "dagster/priority": "5" }];
  expect(started({ low, a: {}, high, b: {} }, [], 3)).toEqual(["high", "a", "b"]);
});

test.for([
  [{ key: "db", limit: 1 }, ["x1", "free"]],
  [{ key: "db", value: "y", limit: 1 }, ["x1", "x2", "y1", "free"]],
  [{ key: "db", value: { applyLimitPerUniqueValue: true }, limit: 1 }, ["x1", "y1", "free"]],
] as const)("a tag limit of %j", ([limit, expected]) => {
  const [x, y] = [{ db: "x" }, { db: "y" }];
  expect(started({ x1: x, x2: x, y1: y, y2: y, free: {} }, [limit])).toEqual(expected);
});

test("a step that is away frees its slot but not its tag, and comes back first", () => {
  const slots = new Slots({ maxConcurrent: 1, tagLimits: [{ key: "gpu", limit: 1 }] });
  const steps = { away: { gpu: "" }, rival: { gpu: "" }, local: {}, later: {} };
  for (const [key, tags] of Object.entries(steps))
    slots.enqueue(key as StepKey, { ...plan(key)[0]!, tags });
  const take = () => slots.take(() => true);
  const away = take()!;
  slots.vacate(away);
  const local = take()!;
  expect([away, local, take()]).toEqual(["away", "local", undefined]);

  const granted = vi.fn();
  slots.reclaim(away, granted);
  expect(granted).not.toHaveBeenCalled();
  slots.release(local);
  expect(granted).toHaveBeenCalledOnce();
  expect(take()).toBeUndefined();
});

test("a full pool gives no place in any pool, and calls back when it has room", () => {
  const pools = new Pools();
  const retry = vi.fn();
  const release = pools.claim({ db: 1 }, retry)!;
  expect(pools.claim({ api: 1, db: 1 }, retry)).toBeUndefined();
  expect(pools.claim({ api: 1 }, retry)).toBeDefined();
  release();
  expect(retry).toHaveBeenCalledOnce();
  expect(pools.claim({ db: 1 }, retry)).toBeDefined();
});

test("a crash is retried with the policy's back-off, until the retries are used up", () => {
  const error = { type: "Crash", message: "", frames: [], causes: [] };
  const policy = { max: 3, delay: 2, backoff: "EXPONENTIAL" } as const;
  const verdicts = [0, 1, 2, 3].map((retries) => afterCrash({ retries } as Step, policy, error));
  expect(verdicts.map((v) => (v.type === "retrying" ? v.delaySeconds : v.type))).toEqual([
    2,
    6,
    14,
    "failed",
  ]);
});
