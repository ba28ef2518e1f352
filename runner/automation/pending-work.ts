/** The work that Daglens has taken on and not finished, which conditions count as in progress. */
import type { Graph } from "../../common/model/graph.ts";
import { orUnpartitioned, unpartitioned } from "../../common/model/partitions.ts";
import type { RunRequest } from "../../common/model/trigger.ts";
import type { PendingWork } from "../python/contract/automation.ts";
import type { History } from "../store/history.ts";

/** `waiting` are the requests of the triggers that tick. Those of the others may never run. */
export function pendingWork(
  { activity }: History,
  graph: Graph,
  waiting: RunRequest[],
): PendingWork[] {
  const claimed = activity.all().flatMap(({ subject, claim }) => {
    if (!("asset" in subject)) return [];
    const { asset, check: name } = subject;
    const inBackfill = claim.backfill !== undefined;
    return { asset, name, partitions: [...claim.partitions], inBackfill };
  });
  return [...claimed, ...waiting.flatMap((request) => workOf(request, graph))];
}

function workOf({ selection, partition, cells }: RunRequest, graph: Graph): PendingWork[] {
  if (cells) {
    return cells.map(({ asset, partitions }) => ({
      asset,
      partitions: orUnpartitioned(partitions),
      inBackfill: true,
    }));
  }
  const job = graph.jobs.find(({ name }) => name === selection.name);
  const assets = selection.assets ?? (job?.kind === "assets" ? job.assets : []);
  const chosen = new Set(assets);
  const checks = selection.checks ?? graph.checks.filter(({ asset }) => chosen.has(asset));
  const shared = { partitions: [partition ?? unpartitioned], inBackfill: false };
  return [
    ...assets.map((asset) => ({ asset, ...shared })),
    ...checks.map(({ asset, name }) => ({ asset, name, ...shared })),
  ];
}
