import { expect, test } from "vitest";
import type { RunDetails } from "../../common/model/run.ts";
import type { Step, StepState } from "../../common/model/step.ts";
import { liveRun, lookOf } from "./card-appearance.ts";
import { fold } from "./diagram.ts";
import { opDiagram } from "./make-diagram.ts";

const job = opDiagram(
  ["split", "each.invert", "each.round", "total", "mail"].map((name) => ({ name })),
  [{ from: "split", to: "each.invert", flow: "map" }],
);

const step = (key: string, state: StepState, more: object = {}) =>
  ({ key, state, assets: [], checks: [], needs: [], retries: 0, ...more }) as unknown as Step;

const error = { type: "ZeroDivisionError", message: "by zero", frames: [], causes: [] };
const steps = [
  step("split", "succeeded", { launchedAt: 0, endedAt: 2_500 }),
  step("each.invert[k0]", "failed", { error }),
  step("each.invert[k1]", "succeeded"),
  step("each.invert[k2]", "succeeded"),
  step("each.invert[k3]", "running"),
  step("each.round[k1]", "succeeded"),
  step("total", "abandoned", { blockedBy: "each.invert[k0]" }),
];
const live = {
  statuses: new Map(),
  run: liveRun({ summary: { id: "run" }, steps } as RunDetails),
};

test("an op shows its step's state, a mapped one its counts, and one outside the run says so", () => {
  expect(job.cards.map((card) => lookOf(card, live))).toMatchObject([
    { state: "succeeded", words: "succeeded in 2.5 s" },
    {
      state: "failed",
      words: "1 failed, 1 running, 2 succeeded",
      count: "2/4",
      cause: { text: "ZeroDivisionError: by zero", run: "run" },
    },
    { state: "succeeded", count: "1/1" },
    { state: "not run", words: "needs each.invert[k0]" },
    { tone: "none", words: "not in this run" },
  ]);
});

test("a folded graph reports the most pressing of its ops", () => {
  const [each] = fold(job, new Set(["graph .each"])).cards;
  expect(lookOf(each!, live)).toMatchObject({ tone: "bad", words: "2 ops, 1 failed" });
});
