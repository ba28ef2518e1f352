/** The work that Daglens has taken on and not finished, which conditions count as in progress. */
import type { Graph } from "../../common/model/graph.ts";
import { orUnpartitioned, unpartitioned } from "../../common/model/partitions.ts";
import type { RunRequest } from "../../common/model/trigger.ts";
import type { PendingWork } from "../../common/protocol/automation.ts";
import { assetsOf, type BackfillPlan } from "../store/backfill-plan.ts";
import type { Progress } from "../store/backfill-table.ts";
import type { History } from "../store/history.ts";
import type { TriggerStore } from "../store/trigger-store.ts";

/** The requests of a trigger that is not ticking may never run, and so hold nothing up. */
export function pendingWork(
  { activity, backfills, snapshots }: History,
  ticking: TriggerStore[],
): PendingWork[] {
  const claimed = activity.all().flatMap(({ subject, claim }) => {
    if (!("asset" in subject)) return [];
    const { asset, check: name } = subject;
    const inBackfill = claim.backfill !== undefined;
    return { asset, name, partitions: [...claim.partitions], inBackfill };
  });
  const waiting = ticking.flatMap((store) => {
    const requests = store.waitingRequests();
    const graph = requests.length > 0 && snapshots.graph(store.trigger.location);
    return graph ? requests.flatMap((request) => workOf(request, graph)) : [];
  });
  // Their triggers resume these, but only after a tick.
  const interrupted = ticking
    .flatMap(({ trigger }) => backfills.interruptedOf(trigger))
    .flatMap(({ id }) => restOf(backfills.plan(id)));
  return [...claimed, ...waiting, ...interrupted];
}

function restOf(plan: BackfillPlan & { progress: Progress[] }): PendingWork[] {
  return plan.runs
    .filter((_, number) => plan.progress[number]?.state !== "succeeded")
    .flatMap((run) => {
      const partitions = orUnpartitioned(run.partitions);
      return assetsOf(plan, run).map((asset) => ({ asset, partitions, inBackfill: true }));
    });
}

export function workOf({ selection, partition, cells }: RunRequest, graph: Graph): PendingWork[] {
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
