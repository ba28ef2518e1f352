/** Wording for the workbench, which finds links and icons in text that looks plain. */
import { describeOutcome, isOver, type RunSummary } from "../../common/model/run.ts";
import { isFinished, type StepState } from "../../common/model/step.ts";

/** A notification turns `[label](command:…)` into a link. A zero-width space prevents that. */
export function withoutLinks(text: string): string {
  return text.replaceAll("](", "]\u200b(");
}

/** The status bar and pickers turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return text.replaceAll(/\$\([\w~-]+\)/g, "\\$&");
}

/** "running 2/3" while a run lasts, and then "succeeded (0.4 s)". */
export function describeProgress(run: RunSummary): string {
  if (isOver(run.state)) {
    const took = describeDuration((run.endedAt ?? run.startedAt) - run.startedAt);
    return `${describeOutcome(run)} (${took})`;
  }
  const counts = Object.entries(run.steps) as [StepState, number][];
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const done = counts.reduce((sum, [state, count]) => sum + (isFinished(state) ? count : 0), 0);
  return total > 1 ? `${run.state} ${done}/${total}` : run.state;
}

function describeDuration(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  if (seconds < 10) return `${(milliseconds / 1000).toFixed(1)} s`;
  if (seconds < 60) return `${seconds} s`;
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min ${seconds % 60} s`;
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
