/** Folds bursts of changes, so that clients redraw at a pace that they can keep. */
import type { StepKey } from "../../common/model/run-event.ts";
import { isOver, type RunId, type RunSummary } from "../../common/model/run.ts";
import type { Step } from "../../common/model/step.ts";
import type { Emit } from "../../common/protocol/contract.ts";
import type { RunnerEvents } from "../../common/protocol/runner.ts";
import type { RunListener } from "../runs/journal.ts";

const intervalMs = 50;

export function announcer(emit: Emit<RunnerEvents>): RunListener {
  const runs = new Map<RunId, { summary: RunSummary; steps: Map<StepKey, Step> }>();
  let assetsChanged = false;
  let timer: NodeJS.Timeout | undefined;

  function flush(): void {
    clearTimeout(timer);
    timer = runs.size > 0 ? setTimeout(flush, intervalMs) : undefined;
    for (const { summary, steps } of runs.values()) {
      emit("onRunChanged", { summary: structuredClone(summary), steps: [...steps.values()] });
    }
    if (assetsChanged) emit("onAssetsChanged", undefined);
    runs.clear();
    assetsChanged = false;
  }

  return (summary, steps, reports) => {
    const run = runs.get(summary.id) ?? { summary, steps: new Map<StepKey, Step>() };
    runs.set(summary.id, run);
    for (const step of steps) run.steps.set(step.key, step);
    assetsChanged ||= reports || steps.some(({ assets }) => assets.length > 0);
    if (!timer || isOver(summary.state)) flush();
  };
}
