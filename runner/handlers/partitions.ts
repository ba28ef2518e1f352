/** Answers the calls about partition status and backfills. */
import type { Handlers } from "../../common/protocol/contract.ts";
import type { PartitionCalls } from "../../common/protocol/partitions.ts";
import type { Backfills } from "../backfills/backfills.ts";
import { draftBackfill } from "../backfills/draft.ts";
import { outcomeOf } from "../problem-error.ts";
import { settleSelection } from "../project/settle-selection.ts";
import type { Runner } from "../runner.ts";
import { matrix } from "../status/matrix.ts";

export function partitionHandlers(
  { project }: Runner,
  backfills: Backfills,
): Handlers<PartitionCalls> {
  const { histories } = project;
  return {
    refreshPartitions: ({ selection, ...site }) =>
      outcomeOf(() =>
        project.withPython(site.runtime, async (context) => {
          const settled = await project.ask(
            site,
            async (host) => selection && settleSelection(host, selection),
          );
          await project.catchUp.now(context);
          return settled;
        }),
      ),

    previewBackfill: ({ runtime, spec }) =>
      outcomeOf(async () => (await draftBackfill(project, runtime, spec)).preview),
    startBackfill: ({ runtime, spec }) => outcomeOf(() => backfills.start(runtime, spec)),
    resumeBackfill: ({ runtime, id }) => outcomeOf(() => backfills.resume(runtime, id)),
    cancelBackfill: (id) => backfills.cancel(id),

    matrix: (request) => histories.current && matrix(histories.current, request),
    cellHistory: ({ subject, partition }) =>
      histories.current?.cells.history(subject, partition) ?? [],
    backfills: ({ limit }) => backfills.summaries(limit),
    backfill: (id) => backfills.summary(id),
  };
}
