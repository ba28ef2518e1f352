import { formatDuration } from "../../common/model/duration.ts";
import { describeOutcome, isOver, type RunSummary } from "../../common/model/run.ts";
import { isFinished, type StepState } from "../../common/model/step.ts";

/** "running 2/3" while a run lasts, and then "succeeded (420 ms)". */
export function describeProgress(run: RunSummary): string {
  if (isOver(run.state)) {
    const took = formatDuration((run.endedAt ?? run.startedAt) - run.startedAt);
    return `${describeOutcome(run)} (${took})`;
  }
  const counts = Object.entries(run.steps) as [StepState, number][];
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const done = counts.reduce((sum, [state, count]) => sum + (isFinished(state) ? count : 0), 0);
  return total > 1 ? `${run.state} ${done}/${total}` : run.state;
}
