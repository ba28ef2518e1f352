/** Puts runs and problems in the shapes of `schema.ts`. */
import { isOver, type RunDetails } from "../../../common/model/run.ts";
import { describeProblem, type Problem } from "../../../common/protocol/problem.ts";

/** GraphQL picks a member of a union by `__typename`. */
export type ApiResult = { __typename: string } & Record<string, unknown>;

/** Dagster's name for the job that holds every asset. */
export const assetJob = "__ASSET_JOB";

const statuses = {
  running: "STARTED",
  canceling: "CANCELING",
  succeeded: "SUCCESS",
  failed: "FAILURE",
  canceled: "CANCELED",
};

export function runResult({ summary, spec, steps, tags, queue }: RunDetails): ApiResult {
  const { id, state, title, startedAt, endedAt } = summary;
  const isQueued =
    queue !== undefined &&
    state === "running" &&
    steps.every((step) => step.state === "waiting" && step.launchedAt === undefined);
  return {
    __typename: "Run",
    id,
    runId: id,
    status: isQueued ? "QUEUED" : statuses[state],
    jobName: spec.selection.kind === "job" ? (spec.selection.name ?? title) : assetJob,
    tags: Object.entries(tags).map(([key, value]) => ({ key, value })),
    startTime: startedAt / 1000,
    endTime: isOver(state) && endedAt ? endedAt / 1000 : null,
  };
}

export function runNotFound(runId: string): ApiResult {
  return { __typename: "RunNotFoundError", runId, message: `There is no run ${runId}.` };
}

export function problemResult(problem: Problem): ApiResult {
  if (problem.kind !== "bad-config") {
    return { __typename: "PythonError", message: describeProblem(problem), stack: [] };
  }
  const errors = problem.errors.map(({ path, message, missing }) => ({
    path,
    message,
    reason: missing ? "MISSING_REQUIRED_FIELD" : "RUNTIME_TYPE_MISMATCH",
  }));
  return { __typename: "RunConfigValidationInvalid", errors };
}
