/** Why a run failed, in a form that leads to the line to mend. */
import {
  errorHeadline,
  failuresOf,
  userFrame,
  type Place,
  type PythonError,
} from "../../common/model/python-error.ts";
import type { RunDetails } from "../../common/model/run.ts";
import { stepName } from "../../common/model/step.ts";

export interface Cause extends Partial<Place> {
  step?: string;
  headline: string;
  /** The exception and those that led to it, each with only the user's own frames, deepest first. */
  exceptions: { type: string; message: string; frames: (Place & { function: string })[] }[];
}

export function causesOf({ steps, error }: RunDetails): Cause[] {
  const failed = steps.filter(({ state }) => state === "failed");
  const isTold = failed.some((step) => step.error?.message === error?.message);
  return [
    ...failed.flatMap((step) =>
      (step.error ? failuresOf(step.error) : []).map((each) => causeOf(each, stepName(step))),
    ),
    ...(error && !isTold ? [causeOf(error)] : []),
  ];
}

export function causeOf(error: PythonError, step?: string): Cause {
  const { file, line, code } = userFrame(error) ?? {};
  const exceptions = [error, ...error.causes].map(({ type, message, frames }) => ({
    type,
    message,
    frames: frames.flatMap(({ user, ...frame }) => (user ? frame : [])).reverse(),
  }));
  return { step, headline: errorHeadline(error), file, line, code, exceptions };
}
