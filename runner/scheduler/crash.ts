/** What becomes of a step whose process ended without a result. Dagster itself handles the rest. */
import type { PythonError } from "../../common/model/python-error.ts";
import type { RunEvent } from "../../common/model/run-event.ts";
import type { Step } from "../../common/model/step.ts";
import type { RetryPolicy } from "./plan.ts";

export function afterCrash(
  { key: step, retries }: Step,
  policy: RetryPolicy | undefined,
  error: PythonError,
): Extract<RunEvent, { type: "retrying" | "failed" }> {
  if (!policy || retries >= policy.max) return { type: "failed", step, error };
  return { type: "retrying", step, error, delaySeconds: delayBefore(retries + 1, policy) };
}

function delayBefore(retry: number, { delay, backoff, jitter }: RetryPolicy): number {
  const factors = { EXPONENTIAL: 2 ** retry - 1, LINEAR: retry };
  const seconds = delay * (backoff ? factors[backoff] : 1);
  if (jitter === "FULL") return seconds * Math.random();
  return jitter === "PLUS_MINUS" ? seconds + delay * (2 * Math.random() - 1) : seconds;
}
