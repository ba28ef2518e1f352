/** What the failure of a step means for its assets and checks. */
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { CheckResult } from "../../common/model/asset-status.ts";
import {
  dbtErrorType,
  errorHeadline,
  failuresOf,
  type PythonError,
} from "../../common/model/python-error.ts";
import type { StepKey } from "../../common/model/run-event.ts";
import type { Step } from "../../common/model/step.ts";

/** What a graph builds or checks has failed if any of the graph's ops has. */
export function failureOf(step: Step, steps: ReadonlyMap<StepKey, Step>): PythonError | undefined {
  if (step.state === "failed") return step.error;
  const blocker = step.blockedBy && steps.get(step.blockedBy);
  const [graph] = step.key.split(".");
  const answersForGraph = step.assets.length + step.checks.length > 0;
  const isOwnOp = blocker?.key.startsWith(`${graph}.`) && !blocker.assets[0];
  return answersForGraph && isOwnOp ? blocker?.error : undefined;
}

/** dbt goes on past a model that fails, so each model of its step has an outcome of its own. */
export function shareOfAsset(step: Step, asset: AssetKey, isBuilt: () => boolean): Step {
  const { state, error } = step;
  if (state !== "failed" || error?.type !== dbtErrorType) return step;
  if (isBuilt()) return { ...step, state: "succeeded", error: undefined };
  const name = asset.split("/").at(-1);
  const own = failuresOf(error).find(({ frames }) => frames.at(-1)?.function === name);
  return { ...step, error: own ?? error };
}

/** None if the step only raised because a blocking check had failed. */
export function erroredResult(
  about: Pick<CheckResult, "name" | "at" | "run" | "foreignRun">,
  error: PythonError,
): CheckResult | undefined {
  if (error.type === "DagsterAssetCheckFailedError") return undefined;
  return { ...about, passed: false, severity: "error", metadata: {}, error: errorHeadline(error) };
}
