import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { afterAll } from "vitest";
import { testPython } from "../../scripts/setup/python.ts";
import type { Project } from "../support/project.ts";

/** Reads a project's runs back through Dagster itself, with one Python for a whole test file. */
export function dagsterObserver(
  environment?: string,
  { script = join(import.meta.dirname, "observe_runs.py"), empties = false } = {},
) {
  const python = spawn(testPython(environment), [script, ...(empties ? ["--empty"] : [])], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const answers = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
  afterAll(() => void python.kill());
  return async (project: Project) => {
    python.stdin.write(`${project.dagsterHome}\n`);
    return JSON.parse((await answers.next()).value);
  };
}
