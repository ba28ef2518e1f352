/** Describes a run that is about to start. */
import { backfillTag } from "../../common/model/backfill.ts";
import { partitionName, type RunId } from "../../common/model/run.ts";
import { inFewWords } from "../few-words.ts";
import type { Target } from "../python/contract/runs.ts";
import type { RunRecord } from "../store/run-table.ts";
import type { Prepared } from "./prepare.ts";

export function newRecord(
  id: RunId,
  { spec, target, plan, notices }: Prepared,
  parent?: RunId,
): Omit<RunRecord, "fork" | "reused" | "tags"> {
  return {
    summary: {
      id,
      title: titleOf(target),
      state: "running",
      partition: partitionName(target.partition),
      startedAt: Date.now(),
      steps: {},
      failedChecks: 0,
      parent,
      backfill: spec.tags?.[backfillTag],
    },
    // The plan's copy of the executor's config has the broker's password masked.
    spec:
      spec.config?.execution && plan.config.execution
        ? { ...spec, config: { ...spec.config, execution: plan.config.execution } }
        : spec,
    config: plan.config,
    resumable: !plan.executor.inMemory,
    notices,
  };
}

function titleOf({ job, assets, checks }: Target): string {
  return inFewWords(assets?.length ? assets : (checks?.map(({ name }) => name) ?? [job]));
}
