/** Turns what the runner's work throws into data. Anything but a `ProblemError` is a fault of ours. */
import type { PythonError } from "../common/model/python-error.ts";
import { ProblemError } from "../common/protocol/problem-error.ts";
import { describeProblem, type Outcome, type Problem } from "../common/protocol/problem.ts";

export async function outcomeOf<Value>(work: () => Promise<Value>): Promise<Outcome<Value>> {
  try {
    return { ok: true, value: await work() };
  } catch (error) {
    return { ok: false, problem: problemOf(error) };
  }
}

export function problemOf(error: unknown): Problem {
  if (error instanceof ProblemError) return error.problem;
  console.error(error);
  return { kind: "runner-failed", cause: error instanceof Error ? error.message : String(error) };
}

/** For a run or a tick to record. */
export function errorOf(thrown: unknown): PythonError {
  const problem = problemOf(thrown);
  if (problem.kind === "load-failed") return problem.error;
  return { type: "", message: describeProblem(problem), frames: [], causes: [] };
}
