/** Answers the schema's queries and mutations by asking the runners. */
import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import type { Job } from "../../../common/model/graph.ts";
import { isOver, type RunDetails, type RunId } from "../../../common/model/run.ts";
import type { RefusalCode } from "../../../common/protocol/refusals.ts";
import type { RunnerCalls } from "../../../common/protocol/runner.ts";
import type { Site } from "../../../common/protocol/runtime.ts";
import { defaultRepository, specOf, type ExecutionParams } from "./launch-params.ts";
import { assetJob, problemResult, runNotFound, runResult, type ApiResult } from "./results.ts";

export interface Served {
  site: Site;
  calls: RunnerCalls;
}

const missingJobCodes: RefusalCode[] = [
  "unknown-job",
  "unknown-pipeline",
  "unknown-repository",
  "no-assets",
];
const maxRunsPerPage = 1_000;

export function resolvers(served: Served[]): object {
  const runners = [...new Set(served.map(({ calls }) => calls))];
  const named = (name: string): Served | undefined =>
    served.find(({ site }) => site.location.name === name);
  // In a burst, the first runs start at once instead of all of them starting late.
  const inTurn = pLimit(2 * availableParallelism());

  async function find(id: string): Promise<{ run: RunDetails; calls: RunnerCalls } | undefined> {
    for (const calls of runners) {
      const run = await calls.run(id as RunId);
      if (run) return { run, calls };
    }
    return undefined;
  }

  async function runOrError({ runId }: { runId: string }): Promise<ApiResult> {
    const found = await find(runId);
    return found ? runResult(found.run) : runNotFound(runId);
  }

  async function launchRun({
    executionParams,
  }: {
    executionParams: ExecutionParams;
  }): Promise<ApiResult> {
    const { repositoryLocationName } = executionParams.selector;
    const target = named(repositoryLocationName);
    if (!target) {
      const message = `There is no code location "${repositoryLocationName}".`;
      return { __typename: "PipelineNotFoundError", message };
    }
    const { runtime, location } = target.site;
    const spec = { location, ...specOf(executionParams) };
    const launched = await inTurn(() => target.calls.launch({ runtime, spec }));
    if (launched.ok) {
      return { __typename: "LaunchRunSuccess", run: () => runOrError({ runId: launched.value }) };
    }
    const { problem } = launched;
    const result = problemResult(problem);
    const isMissing = problem.kind === "refused" && missingJobCodes.includes(problem.code);
    return isMissing ? { ...result, __typename: "PipelineNotFoundError" } : result;
  }

  async function terminateRun({ runId }: { runId: string }): Promise<ApiResult> {
    const found = await find(runId);
    if (!found) return runNotFound(runId);
    const { summary } = found.run;
    const run = (): Promise<ApiResult> => runOrError({ runId });
    if (isOver(summary.state)) {
      return { __typename: "TerminateRunFailure", run, message: `Run ${runId} has ended already.` };
    }
    await found.calls.cancel(summary.id);
    return { __typename: "TerminateRunSuccess", run };
  }

  async function runsOrError(page: {
    cursor?: RunId | null;
    limit?: number | null;
  }): Promise<ApiResult> {
    const limit = Math.max(0, Math.min(page.limit ?? maxRunsPerPage, maxRunsPerPage));
    const pages = await Promise.all(
      runners.map((calls) => calls.runs({ limit, before: page.cursor ?? undefined })),
    );
    const newest = pages
      .flat()
      .sort((a, b) => b.startedAt - a.startedAt)
      .slice(0, limit);
    return { __typename: "Runs", results: newest.map(({ id }) => runOrError({ runId: id })) };
  }

  async function reload({
    repositoryLocationName: name,
  }: {
    repositoryLocationName: string;
  }): Promise<ApiResult> {
    const target = named(name);
    if (!target) {
      const message = `There is no code location "${name}".`;
      return { __typename: "RepositoryLocationNotFound", message };
    }
    const loaded = await target.calls.load(target.site);
    const locationOrLoadError = loaded.ok ? locationResult(target) : problemResult(loaded.problem);
    return { __typename: "WorkspaceLocationEntry", name, locationOrLoadError };
  }

  return {
    repositoriesOrError: {
      __typename: "RepositoryConnection",
      nodes: served.map(repositoryResult),
    },
    runOrError,
    pipelineRunOrError: runOrError,
    runsOrError,
    launchRun,
    launchPipelineExecution: launchRun,
    terminateRun,
    terminateRuns: ({ runIds }: { runIds: string[] }): ApiResult => ({
      __typename: "TerminateRunsResult",
      terminateRunResults: runIds.map((runId) => terminateRun({ runId })),
    }),
    reloadRepositoryLocation: reload,
  };
}

function locationResult(served: Served): ApiResult {
  const { name } = served.site.location;
  const repositories = (): ApiResult[] => [repositoryResult(served)];
  return { __typename: "RepositoryLocation", name, isReloadSupported: true, repositories };
}

/** A location's jobs are listed as one repository, as they were when it was last loaded. */
function repositoryResult(served: Served): ApiResult {
  const jobs = (): ReturnType<typeof jobsOf> => jobsOf(served);
  const location = locationResult(served);
  return { __typename: "Repository", name: defaultRepository, location, jobs, pipelines: jobs };
}

async function jobsOf({ calls, site }: Served): Promise<Pick<Job, "name" | "description">[]> {
  const { jobs = [], assets = [] } = (await calls.snapshot(site.location))?.graph ?? {};
  return assets.length > 0 ? [...jobs, { name: assetJob }] : jobs;
}
