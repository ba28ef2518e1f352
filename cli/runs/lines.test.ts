import { expect, test } from "vitest";
import type { RunDetails } from "../../common/model/run.ts";
import { closingLines } from "./lines.ts";

test.for([
  { kind: "assets", user: false, isOffered: true },
  { kind: "assets", user: true, isOffered: false },
  { kind: "job", user: false, isOffered: false },
])("--missing-upstream after a file is not found: %j", ({ kind, user, isOffered }) => {
  const run = {
    summary: { id: "0", state: "failed", startedAt: 0, endedAt: 1, failedChecks: 0 },
    spec: { selection: { kind } },
    steps: [{ error: { type: "FileNotFoundError", message: "", frames: [{ user }], causes: [] } }],
    notices: [],
  } as unknown as RunDetails;
  expect(closingLines(run).join().includes("--missing-upstream")).toBe(isOffered);
});
