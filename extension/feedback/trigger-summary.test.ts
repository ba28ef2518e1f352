import { expect, test } from "vitest";
import type { TriggerStatus } from "../../common/model/trigger.ts";
import { summarize } from "./trigger-summary.ts";

const text = (...statuses: Partial<TriggerStatus>[]) =>
  summarize(statuses.map((status) => ({ missed: [], ...status }) as TriggerStatus))?.text;

test("the status bar is silent while everything is off", () => {
  expect(text({ state: "off" })).toBeUndefined();
});

test("it counts what is on, and what needs attention", () => {
  const lastTick = { at: 0, failed: true, outcome: "failed" };
  expect(text({ state: "on" }, { state: "off", lastTick })).toBe("1 on while open");
  expect(text({ state: "on", lastTick }, { state: "on", missed: [1, 2] })).toBe(
    "2 on while open, 1 failing, 2 missed ticks",
  );
});

test("anything paused comes first, since it needs a click", () => {
  expect(text({ state: "on" }, { state: "paused" })).toBe("Resume 1 paused");
});
