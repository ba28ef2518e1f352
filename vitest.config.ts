import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    projects: [
      {
        test: {
          name: "unit",
          include: ["{cli,common,extension,language-server,runner,webview}/**/*.test.{ts,tsx}"],
          isolate: false,
          testTimeout: 60_000,
        },
      },
      {
        test: {
          name: "integration",
          include: ["test/**/*.test.ts"],
          env: { DAGSTER_DISABLE_TELEMETRY: "1" },
          testTimeout: 300_000,
          hookTimeout: 300_000,
          retry: process.env.CI ? 1 : 0,
          expect: { poll: { timeout: 60_000 } },
        },
      },
    ],
    maxWorkers: "100%",
  },
});
