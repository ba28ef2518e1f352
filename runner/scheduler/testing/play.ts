/** Plays a plan through the schedule, with scripted steps in place of processes. */
import type { RunEvent, StepKey } from "../../../common/model/run-event.ts";
import type { PlanStep } from "../plan.ts";
import type { StepScheduler } from "../step-scheduler.ts";

export interface Attempt {
  /** Output names, with `name[key]` for a dynamic one. */
  emits: string[];
  end: "succeeded" | "failed" | "retrying";
}

export function play(
  scheduler: StepScheduler,
  script: (step: PlanStep, key: StepKey, retries: number) => Attempt,
) {
  const events = scheduler.begin();
  for (const event of events) {
    events.push(...scheduler.apply(event, 0));
    const { step } = event;
    if (event.type === "exited" && scheduler.stepOf(step!).state === "waiting") {
      events.push({ type: "queued", step: step! });
    }
    if (event.type !== "queued") continue;
    const { retries } = scheduler.stepOf(event.step);
    events.push(
      ...attemptEvents(event.step, script(scheduler.planOf(event.step), event.step, retries)),
    );
  }
  return events;
}

function attemptEvents(step: StepKey, { emits, end }: Attempt): RunEvent[] {
  const error = { type: "ValueError", message: "scripted", frames: [], causes: [] };
  const outputs = emits.map((output): RunEvent => {
    const [name = "", mappingKey] = output.split(/[[\]]/);
    return { type: "output", step, name, mappingKey };
  });
  return [
    { type: "launched", step },
    { type: "started", step },
    ...outputs,
    { type: end, step, error, delaySeconds: 0 } as RunEvent,
    { type: "exited", step },
  ];
}

/**
 * `"b: a"` is a step that reads a's result, `"b: a x"` a fan-in, `"b[?]: map a"` is mapped over
 * a's dynamic output, and `"c: collect b[?] a"` gathers the copies of b that a fanned out.
 */
export function plan(...lines: string[]): PlanStep[] {
  const parsed = lines.map((line) => line.split(/:? /) as StepKey[]);
  const isDynamic = (key: string) => parsed.some((words) => words[1] === "map" && words[2] === key);
  const source = (step: StepKey) => ({ step, output: "result", check: false });
  return parsed.map(([key, ...words]) => {
    const kind = words[0] as string;
    const fanOut = { step: words.at(-1)!, output: "result" };
    const input =
      kind === "map" || kind === "collect"
        ? ({ kind, source: source(words[1]!), fanOut } as const)
        : ({ kind: words.length > 1 ? "fan-in" : "plain", sources: words.map(source) } as const);
    const outputs = [{ name: "result", required: true, dynamic: isDynamic(key!) }];
    return { key: key!, inputs: [input], after: [], outputs, tags: {}, assets: [], checks: [] };
  });
}
