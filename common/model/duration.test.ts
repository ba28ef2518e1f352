import { expect, test } from "vitest";
import { formatAge, formatDuration } from "./duration.ts";

test("durations change their unit at the edges", () => {
  expect([999, 999.6, 59_400, 59_990, 3_600_000].map(formatDuration)).toEqual([
    "999 ms",
    "1.0 s",
    "59.4 s",
    "1 min 0 s",
    "1 h 0 min",
  ]);
});

test("ages change their unit at the edges", () => {
  expect([-5, 60_000, 3_600_000, 86_400_000].map((age) => formatAge(0, age))).toEqual([
    "just now",
    "1 min ago",
    "1 h ago",
    "1 day ago",
  ]);
});
