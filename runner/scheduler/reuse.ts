/** Works out which steps of an earlier run a re-execution can keep. */
import type { RunEvent, StepKey } from "../../common/model/run-event.ts";
import type { RunId } from "../../common/model/run.ts";
import type { PlanStep } from "./plan.ts";
import { StepScheduler, type ReusedStep } from "./step-scheduler.ts";

/**
 * Plays today's plan with the earlier run's successes. A step is kept only if it succeeded and all
 * that it needs is kept, so steps that never started, or that are new in the code, always run.
 */
export function reusableSteps(
  plan: PlanStep[],
  parent: { run: RunId; succeeded: ReusedStep[] },
  redo?: StepKey,
): ReusedStep[] {
  const past = new Map(parent.succeeded.map((step) => [step.step, step]));
  const scheduler = new StepScheduler(plan);
  const reused: ReusedStep[] = [];
  const events = scheduler.begin();
  for (const event of events) {
    for (const consequence of scheduler.apply(event, 0)) events.push(consequence);
    if (event.type === "skipped") {
      reused.push({ step: event.step, state: "skipped", run: parent.run, outputs: [] });
    }
    const success = event.type === "queued" && event.step !== redo && past.get(event.step);
    if (success && stillFits(scheduler.planOf(success.step), success)) {
      reused.push(success);
      for (const replayed of replay(success)) events.push(replayed);
    }
  }
  return reused;
}

/** The successes among a run's events. */
export function successesIn(run: RunId, events: RunEvent[]): ReusedStep[] {
  const attempts = new Map<StepKey, ReusedStep>();
  const kept = new Map<StepKey, string[]>();
  const begun = (step: StepKey): ReusedStep => {
    const outputs = (kept.get(step) ?? []).map((output) => ({ step, output }));
    return { step, state: "succeeded", run, outputs };
  };
  return events.flatMap((event) => {
    if (event.type === "decided") {
      kept.set(event.step, event.kept);
      // What the ops of a graph pass to each other is stored by run, and this one stored none.
      if (!event.runs && !event.step.includes(".")) return begun(event.step);
    } else if (event.type === "started") {
      attempts.set(event.step, begun(event.step));
    } else if (event.type === "output") {
      const { step, name: output, mappingKey } = event;
      attempts.get(step)?.outputs.push({ step, output, mappingKey });
    }
    return event.type === "succeeded" ? (attempts.get(event.step) ?? []) : [];
  });
}

/** An edit may have given the step an output that the earlier run never stored. */
function stillFits({ outputs }: PlanStep, past: ReusedStep): boolean {
  return outputs.every(
    ({ name, required, dynamic }) =>
      !required || dynamic || past.outputs.some(({ output }) => output === name),
  );
}

function replay({ step, outputs }: ReusedStep): RunEvent[] {
  return [
    ...outputs.map(({ output: name, mappingKey }): RunEvent => {
      return { type: "output", step, name, mappingKey };
    }),
    { type: "succeeded", step },
    { type: "exited", step },
  ];
}
