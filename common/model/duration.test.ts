import { expect, test } from "vitest";
import { formatDuration } from "./duration.ts";

test("durations change their unit at the edges", () => {
  expect([999, 999.6, 59_400, 59_990, 3_600_000].map(formatDuration)).toEqual([
    "999 ms",
    "1.0 s",
    "59.4 s",
    "1 min 0 s",
    "1 h 0 min",
  ]);
});
