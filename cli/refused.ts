/** What is said of a request that was refused, to people and to programs. */
import { ProblemError } from "../common/protocol/problem-error.ts";
import type { Problem } from "../common/protocol/problem.ts";
import { Refusal } from "./exit.ts";

export interface Refused {
  /** Programs go by this, since the words may change. */
  code: string;
  message: string;
}

export const badRequest = "bad-request";

/** Undefined for an error that nobody expected. Each front end names its own way out in `describe`. */
export function refusedBy(
  error: unknown,
  describe: (problem: Problem) => string,
): Refused | undefined {
  if (error instanceof Refusal) return { code: badRequest, message: error.message };
  if (!(error instanceof ProblemError)) return undefined;
  const { problem } = error;
  const code = problem.kind === "refused" ? problem.code : problem.kind;
  return { code, message: describe(problem) };
}
