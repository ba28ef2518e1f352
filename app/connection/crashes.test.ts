import { expect, test } from "vitest";
import { Crashes } from "./crashes.ts";

test("a crash is told once, a loop is given up, and a quiet spell starts afresh", () => {
  const crashes = new Crashes();
  const responses = [0, 1, 2, 3, 4, 600].map((seconds) => crashes.record(seconds * 1000));
  expect(responses.join(" ")).toBe(
    "restart-and-notify restart restart restart give-up restart-and-notify",
  );
});
