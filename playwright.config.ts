import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "test/editor",
  testMatch: "**/*.spec.ts",
  globalSetup: "./test/editor/harness/global-setup.ts",
  // One VS Code serves every test, and they take turns at its user settings.
  workers: 1,
  timeout: 300_000,
  expect: { timeout: Number(process.env.DAGLENS_PATIENCE_MS ?? 90_000) },
  reporter: "list",
});
