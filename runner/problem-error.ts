/** Carries an expected failure up through the runner, to where it becomes an `Outcome`. */
import { nearest } from "../common/model/nearest.ts";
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
  return new ProblemError({ kind: "refused", message, nearest: given && nearest(given, choices) });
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
