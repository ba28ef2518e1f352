import { keepForComparison } from "../../app/compare/launch.ts";
import type { ComparisonJson } from "../../app/compare/report.ts";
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

/** Runs `daglens`, and keeps its two streams apart. */
export async function command(project: Project, ...args: string[]) {
  const { child, exit } = project.start(args);
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const)
    child[name].on("data", (text: string) => (printed[name] += text));
  return { code: await exit, ...printed };
}

/** What `materialize --compare --json` prints, by asset and partition. */
export async function compared(project: Project, ...args: string[]) {
  const ended = await command(project, "materialize", ...args, "--compare", "--json");
  const list = JSON.parse(ended.stdout) as ComparisonJson[];
  if (!Array.isArray(list)) throw new Error(ended.stderr);
  const named = list.map((it) => [[it.asset, it.partition].join(" ").trim(), it] as const);
  return { ...ended, values: Object.fromEntries(named) };
}
