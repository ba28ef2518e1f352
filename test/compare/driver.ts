import { keepForComparison } from "../../app/compare/launch.ts";
import type { RunSpec } from "../../common/model/run.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import type { Project } from "../support/project.ts";

/** As a click does it. The comparison is not waited for. */
export async function startComparing(project: Project, query: string, more: Partial<RunSpec> = {}) {
  const { calls } = await project.runner();
  const spec: RunSpec = {
    location: project.location,
    selection: { kind: "query", query },
    ...more,
  };
  const kept = valueOf(await keepForComparison(calls, { runtime: project.runtime, spec }));
  const run = await project.launch(spec);
  await kept.compareAfter(run);
  return { id: kept.id, run };
}

export async function compare(project: Project, query: string, more?: Partial<RunSpec>) {
  const { id } = await startComparing(project, query, more);
  return valueOf(await (await project.runner()).calls.comparison({ id }));
}
