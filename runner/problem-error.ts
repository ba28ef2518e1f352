/** Carries an expected failure up through the runner, to where it becomes an `Outcome`. */
import { nearest } from "../common/model/nearest.ts";
import type { PythonError } from "../common/model/python-error.ts";
import { describeProblem, type Outcome, type Problem } from "../common/protocol/problem.ts";

export class ProblemError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(describeProblem(problem));
    this.problem = problem;
  }
}

/** Suggests the one of `choices` that is nearest to what was `given`. */
export function refusal(message: string, given?: string, choices: string[] = []): ProblemError {
  if (!given) return new ProblemError({ kind: "refused", message });
  // An asset is often named without the prefix of its key.
  const meant = choices.find((choice) => choice.endsWith(`/${given}`)) ?? nearest(given, choices);
  return new ProblemError({ kind: "refused", message, nearest: meant });
}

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
