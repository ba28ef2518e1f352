/** Answers the partitions page's calls. */
import { locationId } from "../../common/model/code-location.ts";
import type { Handlers } from "../../common/protocol/contract.ts";
import type { PartitionPageCalls } from "../../common/protocol/partitions.ts";
import type { Services } from "../services.ts";

const listedBackfills = 20;

export function partitionHandlers({ projects }: Services): Handlers<PartitionPageCalls> {
  return {
    matrix: (request) => projects.at(request.location.root).readMatrix(request),
    cellHistory: async ({ root, ...cell }) =>
      (await projects.at(root).read((runner) => runner.cellHistory(cell))) ?? [],
    backfills: async (location) => {
      const all = await projects
        .at(location.root)
        .read((runner) => runner.backfills({ limit: listedBackfills }));
      return all?.filter(({ spec }) => locationId(spec.location) === locationId(location)) ?? [];
    },

    refreshPartitions: (location) =>
      projects.withCode(location, (runner, site) => runner.refreshPartitions(site)),
    previewBackfill: (spec) =>
      projects.withCode(spec.location, (runner, { runtime }) =>
        runner.previewBackfill({ runtime, spec }),
      ),
    startBackfill: (spec) =>
      projects.withCode(spec.location, (runner, { runtime }) =>
        runner.startBackfill({ runtime, spec }),
      ),
    resumeBackfill: ({ location, id }) =>
      projects.withCode(location, (runner, { runtime }) => runner.resumeBackfill({ runtime, id })),
    cancelBackfill: async ({ root, id }) => {
      await projects.at(root).perform((runner) => runner.cancelBackfill(id));
    },
  };
}
