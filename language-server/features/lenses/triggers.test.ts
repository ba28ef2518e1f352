import { expect, test } from "vitest";
import type { Trigger, TriggerStatus } from "../../../common/model/trigger.ts";
import { triggerActions } from "./triggers.ts";

const trigger: Trigger = {
  kind: "schedule",
  name: "nightly",
  location: {
    name: "a",
    root: "/a",
    workingDirectory: "/a",
    target: { kind: "module", name: "a" },
  },
};
const schedule = { cron: ["0 2 * * *"], timezone: "Asia/Tokyo" };

function row(status?: Partial<TriggerStatus>) {
  const known = { ...trigger, state: "on", missed: [], waitingRuns: 0, ...status } as TriggerStatus;
  return triggerActions(status ? [known] : [], trigger, schedule, Date.parse("2025-06-01T12:00Z"))
    .map(({ title }) => title.replace(/^\$\(.*?\) /, ""))
    .join(" | ");
}

test("a schedule shows its next tick even while it is off", () => {
  expect(row()).toBe("Off: turn on | Test tick | next 2025-06-02 02:00 Asia/Tokyo | Ticks");
});

test("one that is on shows Dagster's own next time, and how it is doing", () => {
  const timetable = {
    cron: ["0 3 * * *"],
    timezone: "UTC",
    next: [Date.parse("2025-06-02T03:00Z")],
  };
  const lastTick = { at: 0, failed: false, outcome: "1 run launched" };
  expect(row({ timetable, lastTick, missed: [1, 2] })).toBe(
    "On: turn off | Test tick | next 2025-06-02 03:00 UTC | 2 missed ticks | 1 run launched",
  );
});
