import { expect, onTestFinished, test, vi } from "vitest";
import type { BackfillSummary } from "../../common/model/backfill.ts";
import type { RunState, RunSummary } from "../../common/model/run.ts";
import type { Step } from "../../common/model/step.ts";
import { EventBatcher } from "./event-batcher.ts";

/** `sent()` gives the batches since it was last asked, after `ms` have passed. */
function setUp() {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const batches: string[][] = [];
  const batcher = new EventBatcher((batch) =>
    batches.push(
      batch.map(({ name, value }) => {
        if (name === "onBackfillChanged") return `backfill ${value.state}`;
        if (name !== "onRunChanged") return name;
        const steps = value.steps.map(({ key, state }) => `${key}:${state}`);
        return [value.summary.id, value.summary.state, ...steps].join(" ");
      }),
    ),
  );
  const run = (id: string, state: RunState, changed: Record<string, Step["state"]> = {}) => {
    const steps = Object.entries(changed).map(([key, state]) => ({ key, state }) as Step);
    batcher.post({ name: "onRunChanged", value: { summary: { id, state } as RunSummary, steps } });
  };
  const backfill = (state: BackfillSummary["state"]) => {
    batcher.post({ name: "onBackfillChanged", value: { id: "b", state } as BackfillSummary });
    batcher.post({ name: "onAssetsChanged", value: undefined });
  };
  const sent = async (ms = 0) => {
    await vi.advanceTimersByTimeAsync(ms);
    return batches.splice(0);
  };
  return { batcher, run, backfill, sent };
}

test("a run's start and end are sent at once, and its progress after a pause", async () => {
  const { batcher, run, sent } = setUp();
  run("r", "running");
  expect(await sent()).toEqual([["r running"]]);
  batcher.confirm();

  run("r", "running", { a: "running", b: "running" });
  run("r", "running", { a: "succeeded" });
  expect(await sent()).toEqual([]);
  expect(await sent(50)).toEqual([["r running a:succeeded b:running"]]);
  batcher.confirm();

  run("r", "succeeded", { b: "succeeded" });
  expect(await sent()).toEqual([["r succeeded b:succeeded"]]);
});

test("a client that is busy for a whole backfill then gets one message, with every end", async () => {
  const { batcher, run, backfill, sent } = setUp();
  backfill("running");
  expect(await sent()).toHaveLength(1);

  const ids = Array.from({ length: 1000 }, (_, number) => `r${number}`);
  for (const id of ids) {
    run(id, "running", { a: "running" });
    backfill("running");
    run(id, "succeeded", { a: "succeeded" });
    expect(await sent(100)).toEqual([]);
  }
  backfill("succeeded");
  batcher.confirm();
  expect(await sent()).toEqual([
    [...ids.map((id) => `${id} succeeded a:succeeded`), "backfill succeeded", "onAssetsChanged"],
  ]);
});
