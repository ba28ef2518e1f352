/** The commands that the test scripts run. Each linter or type checker counts as one test. */
import { dirname, join } from "node:path";
import { tools } from "./setup/checkout.ts";
import { installFromConda } from "./setup/conda.ts";
import { testPython } from "./setup/python.ts";
import type { Check } from "./tally.ts";

const rooms = ["app", "cli", "common", "extension", "language-server", "runner", "webview"];

/** Those with a branch for Windows that holds more than a line. */
const windowsFiles = [
  "windows_job.py",
  "daglens_worker/instance_files.py",
  "daglens_worker/sharing/open_files.py",
].map((file) => `runner/worker/${file}`);

export const types: Check = { name: "tsc", command: node("@typescript/native/bin/tsc") };

export function linters(): Check[] {
  const ruff = join(dirname(testPython()), "ruff");
  const pyright = node("pyright/index.js", "--warnings");
  return Object.entries({
    eslint: node("eslint/bin/eslint.js", "--max-warnings=0"),
    "dependency-cruiser": node("dependency-cruiser/bin/dependency-cruiser.mjs", ...rooms),
    prettier: node("prettier/bin/prettier.cjs", "--check", "--log-level=warn", "."),
    ruff: [ruff, "check", "--quiet"],
    "ruff format": [ruff, "format", "--check", "--quiet"],
    pyright,
    "pyright for Windows": [...pyright, "--pythonplatform", "Windows", ...windowsFiles],
    "pyright for solids": [...pyright, "-p", "pyrightconfig.solids.json"],
  }).map(([name, command]) => ({ name, command }));
}

export function actionlint(): Check {
  const prefix = join(tools, "actionlint");
  installFromConda(prefix, "actionlint");
  return { name: "actionlint", command: [join(prefix, "bin", "actionlint")] };
}

export function vitest(project: string, ...filters: string[]): Check {
  const file = join("test-results", `${project}.json`);
  const reporters = ["--reporter=default", "--reporter=json", `--outputFile.json=${file}`];
  return {
    name: `${project} tests`,
    command: node("vitest/vitest.mjs", "run", "--project", project, ...reporters, ...filters),
    report: {
      file,
      count: (json) => {
        const counts = json as { numPassedTests: number; numFailedTests: number };
        return { passed: counts.numPassedTests, failed: counts.numFailedTests };
      },
    },
  };
}

export function playwright(project: string): Check {
  const file = (process.env.PLAYWRIGHT_JSON_OUTPUT_FILE = join("test-results", `${project}.json`));
  return {
    name: `${project} tests`,
    command: node(
      "@playwright/test/cli.js",
      "test",
      `--project=${project}`,
      "--reporter=list,json",
    ),
    report: {
      file,
      count: (json) => {
        const { stats, suites } = json as PlaywrightReport;
        const retried = suites.flatMap(retriedIn);
        return { passed: stats.expected + stats.flaky, failed: stats.unexpected, retried };
      },
    },
  };
}

interface PlaywrightReport {
  stats: Record<"expected" | "unexpected" | "flaky", number>;
  suites: Suite[];
}

interface Suite {
  specs: { file: string; title: string; tests: { status: string }[] }[];
  suites?: Suite[];
}

function retriedIn({ specs, suites = [] }: Suite): string[] {
  const flaky = specs.filter(({ tests }) => tests.some(({ status }) => status === "flaky"));
  return [...flaky.map(({ file, title }) => `${file}: ${title}`), ...suites.flatMap(retriedIn)];
}

function node(script: string, ...args: string[]): string[] {
  return [process.execPath, join("node_modules", script), ...args];
}
