import { refusal } from "../../common/protocol/problem-error.ts";
import type { Runtime } from "../../common/protocol/runtime.ts";
import type { Context, Project } from "../project/project.ts";
import type { Clerk } from "../python/roles.ts";

export interface Correcting extends Context {
  /** Writes to the Dagster instance, and then reads the change back as it would another tool's. */
  write(change: (clerk: Clerk) => Promise<unknown>): Promise<void>;
}

export function correcting<Result>(
  project: Project,
  runtime: Runtime,
  work: (context: Correcting) => Promise<Result>,
): Promise<Result> {
  return project.withPython(runtime, (context) => {
    const { python, catchUp } = context;
    const version = python.dagsterVersion;
    if (version.startsWith("0.")) throw refusal("corrections-unsupported", { version });
    return work({
      ...context,
      // A change that fails halfway has still changed something.
      write: async (change) => {
        await change(await python.clerk.get()).finally(() => catchUp.now(python));
      },
    });
  });
}
