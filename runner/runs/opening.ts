/** What comes between a run's creation and its first step. */
import { isDeepStrictEqual } from "node:util";
import { describeProgress, type BackfillSummary } from "../../common/model/backfill.ts";
import type { Wait } from "../../common/model/run-event.ts";
import { refusal } from "../../common/protocol/problem-error.ts";
import type { CodeImport } from "../python/code-import.ts";
import type { Plan } from "../python/contract/runs.ts";
import { isLimited } from "../scheduler/limits.ts";
import type { RunRecord } from "../store/run-table.ts";
import { contender, type Admission } from "./admission.ts";
import type { DagsterRun } from "./dagster-run.ts";
import type { StepWorkers } from "./step-workers.ts";

/** Starts the backfill that builds a run's inputs. */
export type BuildInputs = (canceled: AbortSignal) => { id: string; over: Promise<BackfillSummary> };

export interface Opening {
  codeImport: CodeImport;
  record: RunRecord;
  plan: Plan;
  dagsterRun: DagsterRun;
  workers: StepWorkers;
  admission: Admission;
  buildInputs?: BuildInputs;
}

/** The run's side of the opening. */
export interface Waiter {
  canceled: AbortSignal;
  show(wait: Wait): void;
  print(text: string): void;
}

/** Returns once the run has started in the instance, or is canceled. */
export async function open(opening: Opening, waiter: Waiter): Promise<void> {
  const { codeImport, record, plan, dagsterRun, workers, admission, buildInputs } = opening;
  const { canceled } = waiter;
  let shown: Wait | undefined;
  const show = (wait: Wait): void => {
    // An import that cannot be shared must not be older than the start, or hold a lock until then.
    workers.dropUnusedImporter();
    if (!isDeepStrictEqual(wait, shown)) waiter.show((shown = wait));
  };

  if (buildInputs) await awaitInputs(buildInputs, canceled, show);
  if (canceled.aborted) return;
  if (plan.instance.hasLoggers) await dagsterRun.openLog(workers, (text) => waiter.print(text));

  const { limits } = plan.instance;
  const pools = [...new Set(plan.steps.flatMap(({ pool }) => pool ?? []))];
  const run = contender({ id: record.summary.id, tags: record.tags, pools });
  if (isLimited(limits, run)) {
    const start = (): Promise<void> => dagsterRun.start();
    await admission.admit({ run, limits, python: codeImport.python, canceled, start, show });
  } else {
    // Where there is no fork, the clerk may still be importing Dagster.
    await dagsterRun.start(buildInputs ? undefined : codeImport.worker);
  }
}

export async function awaitInputs(
  buildInputs: BuildInputs,
  canceled: AbortSignal,
  show?: (wait: Wait) => void,
): Promise<void> {
  const { id, over } = buildInputs(canceled);
  show?.({ on: "backfill", backfill: id });
  const backfill = await over;
  if (backfill.state === "succeeded" || canceled.aborted) return;
  const cause = backfill.failures[0]?.cause ?? backfill.interruption ?? describeProgress(backfill);
  const ending = backfill.state === "failed" ? "failed" : `was ${backfill.state}`;
  throw refusal("inputs-not-built", { id, ending, cause });
}
