/** Settles how a run has ended, and records that here and in the Dagster instance. */
import { crash, type PythonError } from "../../common/model/python-error.ts";
import type { RunEvent } from "../../common/model/run-event.ts";
import type { RunState } from "../../common/model/run.ts";
import { isFinished } from "../../common/model/step.ts";
import type { DagsterRun } from "./dagster-run.ts";
import type { Journal } from "./journal.ts";

export interface Closing {
  /** A failure that belongs to no step. */
  error?: PythonError;
  /** The run was stopped as a failure, and not by a cancellation. */
  isAborted: boolean;
  mayRetry: boolean;
}

export const markedFailed = stoppedBecause("The run was marked as failed in the Dagster instance.");

export function stoppedBecause(message: string): PythonError {
  return { ...crash(message), type: "" };
}

export async function close(
  journal: Journal,
  dagsterRun: DagsterRun,
  closing: Closing,
): Promise<void> {
  const { isAborted, mayRetry } = closing;
  const error = journal.storeFailure ?? closing.error;
  const unfinished = [...journal.scheduler.steps.values()].filter(
    ({ state }) => !isFinished(state),
  );
  journal.record(
    unfinished.map(({ key: step, state }): RunEvent => {
      const wasCutShort = isAborted && error && state === "running";
      return wasCutShort ? { type: "failed", step, error } : { type: "canceled", step };
    }),
  );

  const hasFailed = error !== undefined || !!journal.summary.steps.failed || unfinished.length > 0;
  const wasCanceled = journal.summary.state === "canceling" && !isAborted;
  let state: RunState = hasFailed ? "failed" : "succeeded";
  if (wasCanceled && unfinished.length > 0) state = "canceled";

  const retries = mayRetry && !wasCanceled && !journal.storeFailure;
  const { failed, willRetry, unrecorded } = await dagsterRun.end({ state, error, retries });
  const overruled = failed && state !== "failed" ? markedFailed : undefined;
  if (overruled ?? (unrecorded && state === "succeeded")) state = "failed";
  if (willRetry) journal.run.willRetry = true;
  journal.setState(state, error ?? overruled ?? unrecorded);
}
