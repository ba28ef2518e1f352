/** Carries an expected failure up to where it becomes an `Outcome`, or is shown. */
import { describeProblem, type Outcome, type Problem } from "./problem.ts";
import { refusalOf, type RefusalCode, type RefusalDetails } from "./refusals.ts";

export class ProblemError extends Error {
  readonly problem: Problem;

  constructor(problem: Problem) {
    super(describeProblem(problem));
    this.problem = problem;
  }
}

export function refusal<Code extends RefusalCode>(
  code: Code,
  ...details: RefusalDetails<Code>
): ProblemError {
  return new ProblemError(refusalOf(code, ...details));
}

export function valueOf<Value>(outcome: Outcome<Value>): Value {
  if (outcome.ok) return outcome.value;
  throw new ProblemError(outcome.problem);
}
