import { defineConfig } from "@playwright/test";
import { patience } from "./test/editor/harness/patience.ts";

// `npm test` has no time for these, so they run with the wide tests.
const slow =
  /\/(automation|doctor|marks-and-tabs|problems|record|remote|simulation|solids|step-processes|verdicts)\.spec\.ts$/;

export default defineConfig({
  testDir: "test/editor",
  projects: [
    { name: "editor", testMatch: "**/*.spec.ts", testIgnore: slow },
    { name: "wide-editor", testMatch: slow },
  ],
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
