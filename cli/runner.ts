/** How commands reach a project's runner, and which Python they ask it to use. */
import type { CodeLocation } from "../common/model/code-location.ts";
import { describeProblem, type Outcome, type Problem } from "../common/protocol/problem.ts";
import type { Runtime } from "../common/protocol/runner.ts";
import { connectToRunner, type RunnerClient } from "../runner/client/connect.ts";
import { findInterpreter, interpreterNamed } from "../runner/client/interpreter.ts";
import { currentUmask } from "../runner/client/system.ts";
import { Refusal } from "./exit.ts";
import type { PythonFlags } from "./flags/project.ts";

export async function withRunner<Result>(
  root: string,
  work: (runner: RunnerClient) => Promise<Result>,
): Promise<Result> {
  const runner = valueOf(await connectToRunner({ root, dist: import.meta.dirname }));
  try {
    return await work(runner);
  } catch (error) {
    // JSON-RPC errors have a numeric code: the store has failed, or the runner has died.
    if (!(error instanceof Error && "code" in error && typeof error.code === "number")) throw error;
    const cause = /failed with message: (.*)/s.exec(error.message)?.[1];
    throw new Refusal(
      cause ?? describeProblem({ kind: "runner-failed", cause: "it ended unexpectedly." }),
    );
  } finally {
    runner.dispose();
  }
}

type Place = Pick<CodeLocation, "root" | "python">;

export function runtimeFor(location: Place, flags: PythonFlags): Runtime {
  return valueOf(findRuntime(location, flags));
}

export function findRuntime(location: Place, flags: PythonFlags): Outcome<Runtime> {
  const named = flags.python && interpreterNamed(flags.python, ".");
  const python = named ?? location.python ?? findInterpreter(location.root, process.env);
  if (python === undefined) return { ok: false, problem: { kind: "python-missing" } };
  const env = process.env as Record<string, string>;
  return { ok: true, value: { python, env, umask: currentUmask() } };
}

export function valueOf<Value>(outcome: Outcome<Value>): Value {
  if (outcome.ok) return outcome.value;
  throw new Refusal(describeProblem(outcome.problem) + hintFor(outcome.problem));
}

/** A problem's words serve the editor too, so they name no flag and no command. */
function hintFor(problem: Problem): string {
  switch (problem.kind) {
    case "python-missing":
    case "dagster-missing":
    case "dagster-unsupported":
      return " Name one with --python.";
    case "refused":
      if (problem.message.includes("Name a partition,")) return " Use --partition or --latest.";
      return problem.message.includes("again whole.") ? " Use --all." : "";
    default:
      return "";
  }
}
