/** Answers the calls about partition status and backfills. */
import type { InstanceId } from "../../common/model/instance.ts";
import type { Handlers } from "../../common/protocol/contract.ts";
import type { PartitionCalls } from "../../common/protocol/partitions.ts";
import type { Backfills } from "../backfills/backfills.ts";
import { draftBackfill } from "../backfills/draft.ts";
import { outcomeOf } from "../outcomes.ts";
import { settleSelection } from "../project/settle-selection.ts";
import type { Runner } from "../runner.ts";
import { blindJudge } from "../status/judge.ts";
import { matrix } from "../status/matrix.ts";
import type { History } from "../store/history.ts";

export function partitionHandlers(
  { project }: Runner,
  backfills: Backfills,
): Handlers<PartitionCalls, InstanceId> {
  const historyOf = (id: InstanceId): History => project.instances.historyOf(id);
  return {
    refreshPartitions: ({ selection, ...site }) =>
      outcomeOf(() =>
        project.withPython(site.runtime, async (context) => {
          const settled = await project.withDefinitions(
            site,
            async (definitions) => selection && settleSelection(definitions, selection),
          );
          await context.catchUp.now(context.python);
          return settled;
        }),
      ),

    previewBackfill: ({ runtime, spec }) =>
      outcomeOf(async () => (await draftBackfill(project, runtime, spec, "question")).preview),
    startBackfill: ({ runtime, spec }) => outcomeOf(() => backfills.start(runtime, spec)),
    resumeBackfill: ({ runtime, id }) => outcomeOf(() => backfills.resume(runtime, id)),
    cancelBackfill: (id) => backfills.cancel(id),

    matrix: async (request, instance) => {
      const history = historyOf(instance);
      history.snapshots.recognize(request.location);
      const judge = request.backfill
        ? blindJudge(history)
        : await project.provenance.judge(history, request.editor);
      return matrix(history, judge, request);
    },
    cellHistory: ({ subject, partition }, instance) =>
      historyOf(instance).cells.history(subject, partition),
    backfills: ({ limit }, instance) => backfills.summaries(historyOf(instance), limit),
    backfill: (id, instance) => backfills.summary(historyOf(instance), id),
  };
}
