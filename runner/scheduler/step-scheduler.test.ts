import { expect, test } from "vitest";
import type { StepKey } from "../../common/model/run-event.ts";
import type { RunId } from "../../common/model/run.ts";
import { nestedFanOut, type PlanStep } from "./plan.ts";
import { reusableSteps, successesIn } from "./reuse.ts";
import { StepScheduler } from "./step-scheduler.ts";
import { plan, play, type Attempt } from "./testing/play.ts";

const fails: Attempt = { emits: [], end: "failed" };
const silent: Attempt = { emits: [], end: "succeeded" };
const threeKeys: Attempt = { emits: ["result[x]", "result[y]", "result[z]"], end: "succeeded" };
const fan = plan("split", "each[?]: map split", "total: collect each[?] split", "report: total");
const parent = "parent" as RunId;

function run(
  steps: PlanStep[],
  script: Record<string, Attempt>,
  scheduler = new StepScheduler(steps),
) {
  const events = play(
    scheduler,
    (_, key) => script[key] ?? { emits: ["result"], end: "succeeded" },
  );
  expect(scheduler.isComplete).toBe(true);
  const states = Object.fromEntries([...scheduler.steps].map(([key, { state }]) => [key, state]));
  return { scheduler, states, succeeded: successesIn(parent, events) };
}

test("a failure abandons what follows it, naming the cause, and spares other branches", () => {
  const { states, scheduler } = run(plan("a", "b: a", "c: b", "other"), { a: fails });
  expect(states).toEqual({ a: "failed", b: "abandoned", c: "abandoned", other: "succeeded" });
  expect(scheduler.stepOf("c" as StepKey).blockedBy).toBe("a");
});

test("a missing output skips its readers, but not a fan-in that has another source", () => {
  const { states } = run(plan("a", "b", "reader: a", "both: reader b"), { a: silent });
  expect(states).toMatchObject({ reader: "skipped", both: "succeeded" });
});

test("dependents wait for the process to exit, and not only for its success", () => {
  const scheduler = new StepScheduler(plan("a", "b: a"));
  const step = "a" as StepKey;
  for (const event of scheduler.begin()) scheduler.apply(event, 0);
  scheduler.apply({ type: "output", step, name: "result" }, 0);
  expect(scheduler.apply({ type: "succeeded", step }, 0)).toEqual([]);
  expect(scheduler.apply({ type: "exited", step }, 0)).toEqual([{ type: "queued", step: "b" }]);
});

test("a mapped step is told of its own key alone, and a collect of all, in yield order", () => {
  const { scheduler } = run(fan, { split: threeKeys });
  expect(scheduler.knownFor("each[y]" as StepKey)).toMatchObject({
    mappings: { split: { result: ["y"] } },
    outputs: [{ step: "split", mappingKey: "y" }],
  });
  const collected = scheduler.knownFor("total" as StepKey).outputs.map(({ step }) => step);
  expect(collected).toEqual(["each[x]", "each[y]", "each[z]"]);
});

test("re-execution runs every step without a success, mapped steps that never started too", () => {
  const { succeeded } = run(fan, { split: threeKeys, "each[y]": fails });
  const beforeTheKill = succeeded.filter(({ step }) => step !== "each[z]");
  const reused = reusableSteps(fan, { run: parent, succeeded: beforeTheKill });
  const { states, scheduler } = run(fan, {}, new StepScheduler(fan, { reused }));
  expect(Object.keys(states)).toEqual(["each[y]", "each[z]", "total", "report"]);
  const sources = scheduler.knownFor("total" as StepKey).outputs.map((output) => output.run);
  expect(sources).toEqual([parent, undefined, undefined]);
});

test("re-execution from a step repeats all that depends on it", () => {
  const { succeeded } = run(fan, { split: threeKeys });
  const reused = reusableSteps(fan, { run: parent, succeeded }, "each[x]" as StepKey);
  expect(reused.map(({ step }) => step)).toEqual(["split", "each[y]", "each[z]"]);
});

test("a step that has gained an output since is not reused", () => {
  const { succeeded } = run(plan("a", "b: a"), { b: fails });
  const edited = plan("a", "b: a");
  edited[0]!.outputs.push({ name: "extra", required: true, dynamic: false });
  expect(reusableSteps(edited, { run: parent, succeeded })).toEqual([]);
});

test("a fan-out inside a fan-out is found", () => {
  expect(nestedFanOut(fan)).toBeUndefined();
  expect(nestedFanOut(plan("a", "b[?]: map a", "c[?]: map b[?] a"))).toBe("b[?]");
});
