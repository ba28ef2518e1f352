import type { AssetKey } from "../../common/model/asset-key.ts";
import type { Graph } from "../../common/model/graph.ts";
import { opName, type Step } from "../../common/model/step.ts";

export type Work = Pick<Step, "key" | "assets" | "checks">;

/** Tells whether the code still has what a step ran, or whether that was renamed or removed. */
export function definedIn(graphs: Graph[]): (work: Work) => boolean {
  const checkId = (check: { asset: AssetKey; name: string }): string =>
    JSON.stringify([check.asset, check.name]);
  // A name that only a dependent still mentions stays in the graph, as an external asset.
  const assets = new Set(
    graphs.flatMap((graph) =>
      graph.assets.flatMap(({ key, execution }) => (execution === "external" ? [] : key)),
    ),
  );
  const checks = new Set(graphs.flatMap((graph) => graph.checks.map(checkId)));
  const ops = new Set(
    graphs
      .flatMap(({ jobs }) => jobs)
      .flatMap((job) => (job.kind === "ops" ? job.ops.map(({ name }) => name) : [])),
  );
  return (work) =>
    work.assets.some((key) => assets.has(key)) ||
    work.checks.some((check) => checks.has(checkId(check))) ||
    ops.has(opName(work.key));
}
