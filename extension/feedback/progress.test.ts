import { expect, test } from "vitest";
import type { RunId, RunSummary } from "../../common/model/run.ts";
import { describeProgress } from "./progress.ts";

test.each<[Partial<RunSummary>, string]>([
  [{ state: "running", steps: { running: 1 } }, "running"],
  [{ state: "running", steps: { succeeded: 1, skipped: 1, waiting: 1 } }, "running 2/3"],
  [{ endedAt: 420 }, "succeeded (420 ms)"],
  [{ endedAt: 59_900, failedChecks: 1 }, "succeeded, 1 check failed (1 min 0 s)"],
  [{ state: "failed", endedAt: 3_720_000 }, "failed (1 h 2 min)"],
])("%j reads %j", (run, expected) => {
  const base = { id: "r" as RunId, title: "orders", startedAt: 0, steps: {}, failedChecks: 0 };
  expect(describeProgress({ ...base, state: "succeeded", ...run })).toBe(expected);
});
