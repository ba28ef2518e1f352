/**
 * Sets up, and runs every check. With `--quick`, it runs only those that need nothing but Node.
 * Each linter or type checker counts as one test in the closing line.
 */
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { installBrokers, installCelery } from "./setup/brokers.ts";
import { run } from "./setup/checkout.ts";
import { installEditor } from "./setup/editor.ts";
import { installTestEnvironment, testPython } from "./setup/python.ts";

interface Tally {
  passed: number;
  failed: number;
}

const quick = process.argv.includes("--quick");
const report = join("test-results", "report.json");
const total: Tally = { passed: 0, failed: 0 };
const failures: string[] = [];

Object.assign(process.env, {
  DAGSTER_DISABLE_TELEMETRY: "1",
  DAGLENS_VSIX: "daglens.vsix",
  PLAYWRIGHT_JSON_OUTPUT_FILE: report,
});

if (!quick) {
  for (const file of readdirSync("test/environments")) installTestEnvironment(file);
  installBrokers();
  installCelery();
  installEditor();
  run(process.execPath, "scripts/package.ts");
}

check("tsc", node("@typescript/native/bin/tsc"));
if (quick) {
  vitest("unit");
} else {
  const ruff = join(dirname(testPython()), "ruff");
  check("eslint", node("eslint/bin/eslint.js", "--max-warnings=0"));
  check("prettier", node("prettier/bin/prettier.cjs", "--check", "--log-level=warn", "."));
  check("ruff", [ruff, "check", "--quiet"]);
  check("ruff format", [ruff, "format", "--check", "--quiet"]);
  check("pyright", node("pyright/index.js", "--warnings"));
  check(
    "pyright for solids",
    node("pyright/index.js", "--warnings", "-p", "pyrightconfig.solids.json"),
  );
  vitest("unit");
  vitest("integration");
  check("editor tests", node("@playwright/test/cli.js", "test", "--reporter=list,json"), (json) => {
    const { stats } = json as { stats: { expected: number; unexpected: number; flaky: number } };
    return { passed: stats.expected + stats.flaky, failed: stats.unexpected };
  });
}

if (failures.length > 0) console.log(`\nFailed: ${failures.join(", ")}`);
console.log(`\n${total.passed} passed, ${total.failed} failed`);
process.exitCode = total.failed > 0 ? 1 : 0;

function vitest(project: string): void {
  const reporters = ["--reporter=default", "--reporter=json", `--outputFile.json=${report}`];
  const command = node("vitest/vitest.mjs", "run", "--project", project, ...reporters);
  check(`${project} tests`, command, (json) => {
    const counts = json as { numPassedTests: number; numFailedTests: number };
    return { passed: counts.numPassedTests, failed: counts.numFailedTests };
  });
}

function check(
  name: string,
  [program = "", ...args]: string[],
  count?: (json: unknown) => Tally,
): void {
  console.log(`\n== ${name}`);
  rmSync(report, { force: true });
  const succeeded = spawnSync(program, args, { stdio: "inherit" }).status === 0;
  const counted = existsSync(report)
    ? count?.(JSON.parse(readFileSync(report, "utf8")))
    : undefined;
  total.passed += counted?.passed ?? Number(succeeded);
  if (succeeded) return;
  // A suite can fail with no failed test, as when a file does not load.
  total.failed += Math.max(1, counted?.failed ?? 0);
  failures.push(name);
}

function node(script: string, ...args: string[]): string[] {
  return [process.execPath, join("node_modules", script), ...args];
}
