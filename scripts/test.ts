/**
 * Sets up, and runs every check. With `--quick`, it runs only those that need nothing but Node.
 * Each linter or type checker counts as one test in the closing line.
 */
import { dirname, join } from "node:path";
import { installBrokers, installCelery } from "./setup/brokers.ts";
import { run } from "./setup/checkout.ts";
import { installEditor } from "./setup/editor.ts";
import { installTestEnvironments, testPython } from "./setup/python.ts";
import { Tally, type Check } from "./tally.ts";

Object.assign(process.env, { DAGSTER_DISABLE_TELEMETRY: "1", DAGLENS_VSIX: "daglens.vsix" });

const tally = new Tally();
const types: Check = { name: "tsc", command: node("@typescript/native/bin/tsc") };

if (process.argv.includes("--quick")) {
  await tally.run(types, vitest("unit"));
} else {
  setUp();
  await tally.run(vitest("integration"));
  // The editor tests take turns at one VS Code, which leaves a core for the rest.
  await Promise.all([tally.run(playwright()), tally.run(types, ...linters(), vitest("unit"))]);
}
console.log(`\n${tally.summary}`);
process.exitCode = tally.hasFailures ? 1 : 0;

function setUp(): void {
  installTestEnvironments();
  installBrokers();
  installCelery();
  installEditor();
  run(process.execPath, "scripts/package.ts");
}

function linters(): Check[] {
  const ruff = join(dirname(testPython()), "ruff");
  const pyright = node("pyright/index.js", "--warnings");
  return Object.entries({
    eslint: node("eslint/bin/eslint.js", "--max-warnings=0"),
    prettier: node("prettier/bin/prettier.cjs", "--check", "--log-level=warn", "."),
    ruff: [ruff, "check", "--quiet"],
    "ruff format": [ruff, "format", "--check", "--quiet"],
    pyright,
    "pyright for solids": [...pyright, "-p", "pyrightconfig.solids.json"],
  }).map(([name, command]) => ({ name, command }));
}

function vitest(project: string): Check {
  const file = join("test-results", `${project}.json`);
  const reporters = ["--reporter=default", "--reporter=json", `--outputFile.json=${file}`];
  return {
    name: `${project} tests`,
    command: node("vitest/vitest.mjs", "run", "--project", project, ...reporters),
    report: {
      file,
      count: (json) => {
        const counts = json as { numPassedTests: number; numFailedTests: number };
        return { passed: counts.numPassedTests, failed: counts.numFailedTests };
      },
    },
  };
}

function playwright(): Check {
  const file = (process.env.PLAYWRIGHT_JSON_OUTPUT_FILE = join("test-results", "editor.json"));
  return {
    name: "editor tests",
    command: node("@playwright/test/cli.js", "test", "--reporter=list,json"),
    report: {
      file,
      count: (json) => {
        const { stats } = json as { stats: Record<"expected" | "unexpected" | "flaky", number> };
        return { passed: stats.expected + stats.flaky, failed: stats.unexpected };
      },
    },
  };
}

function node(script: string, ...args: string[]): string[] {
  return [process.execPath, join("node_modules", script), ...args];
}
