import type { BackfillId } from "../../common/model/backfill.ts";
import type { RunSummary } from "../../common/model/run.ts";
import type { RunnerCalls } from "../../common/protocol/runner.ts";

/** Also cancels the run's backfill, which would otherwise start its next run. */
export async function cancelWithBackfill(
  calls: RunnerCalls,
  { id, backfill }: RunSummary,
): Promise<void> {
  if (backfill !== undefined) await calls.cancelBackfill(backfill as BackfillId);
  await calls.cancel(id);
}
