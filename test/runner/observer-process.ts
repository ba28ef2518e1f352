import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { testPython } from "../../scripts/setup/python.ts";
import type { Project } from "../support/project.ts";

export interface ObserverOptions {
  script?: string;
  /** Whether each instance is emptied once it has been read. */
  empties?: boolean;
}

/** A Python that reads projects' runs back through Dagster itself, one project at a time. */
export function startObserver(
  environment?: string,
  { script = join(import.meta.dirname, "observe_runs.py"), empties = false }: ObserverOptions = {},
) {
  const python = spawn(testPython(environment), [script, ...(empties ? ["--empty"] : [])], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const answers = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
  return {
    async observe(project: Project) {
      python.stdin.write(`${project.dagsterHome}\n`);
      const answer = await answers.next();
      if (answer.done) throw new Error(`${script} has ended. Its error is printed above.`);
      return JSON.parse(answer.value);
    },
    stop: () => void python.kill(),
  };
}
