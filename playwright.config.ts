import { defineConfig } from "@playwright/test";
import { patience } from "./test/editor/harness/patience.ts";

export default defineConfig({
  testDir: "test/editor",
  testMatch: "**/*.spec.ts",
  globalSetup: "./test/editor/harness/global-setup.ts",
  // One VS Code serves every test, and they take turns at its user settings.
  workers: 1,
  // A real editor on shared cores can drop a click. The report names a test that needed this.
  retries: process.env.CI ? 1 : 0,
  timeout: 600_000,
  expect: { timeout: patience },
  use: { actionTimeout: patience },
  reporter: "list",
});
