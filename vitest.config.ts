import { availableParallelism } from "node:os";
import { defaultExclude, defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

// Vitest starts with the largest files. These are small, and take minutes.
const longest = /(cases|scenarios|remote|install)[^/]*\.test\.ts$/;

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => Number(longest.test(moduleId));
    return (await super.sort(files)).toSorted((a, b) => rank(b) - rank(a));
  }
}

// They take turns, so `npm test` runs them beside the editor tests, which leave a core free.
const scenarios = "test/runner/scenarios.test.ts";

// These stay beside their subjects' other tests, but `npm test` has no time for them.
const slow = [
  "test/automation/{bike-hire,daemon,neighbours}.test.ts",
  "test/dbt/component-states.test.ts",
  "test/runner/{instance-rules,patches}.test.ts",
  "test/sharing/{fork-points,process-end,warm-processes}.test.ts",
  "test/solids/migrated-cases.test.ts",
];

const withRealProcesses = {
  env: { DAGSTER_DISABLE_TELEMETRY: "1" },
  testTimeout: 300_000,
  hookTimeout: 300_000,
  expect: { poll: { timeout: 60_000 } },
};

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["{app,cli,common,extension,language-server,runner,webview}/**/*.test.{ts,tsx}"],
          isolate: false,
          testTimeout: 60_000,
        },
      },
      {
        test: {
          name: "integration",
          include: ["test/**/*.test.ts"],
          exclude: [...defaultExclude, "test/wide/**", ...slow, scenarios],
          ...withRealProcesses,
        },
      },
      { test: { name: "scenarios", include: [scenarios], ...withRealProcesses } },
      {
        test: { name: "wide", include: ["test/wide/**/*.test.ts", ...slow], ...withRealProcesses },
      },
      {
        test: {
          name: "pooled",
          include: [
            "test/sharing/{fresh-interpreter,process-end,rewriting}.test.ts",
            scenarios,
            "test/automation/sensors.test.ts",
            "test/partitions/backfill.test.ts",
            "test/wide/random-edits.test.ts",
          ],
          ...withRealProcesses,
          env: { ...withRealProcesses.env, DAGLENS_FORK: "off" },
        },
      },
    ],
    // One more than there are cores, since some test is nearly always waiting.
    maxWorkers: availableParallelism() + 1,
    // The tests of a file run in a fixed but mixed order, so that none can lean on an earlier one.
    sequence: { sequencer: LongestFirst, shuffle: { tests: true }, seed: 1 },
  },
});
