import { expect, test } from "vitest";
import type { StepKey } from "../../common/model/run-event.ts";
import type { Step } from "../../common/model/step.ts";
import { stepRows } from "./step-rows.ts";

const step = (key: string, state: string, more = {}) =>
  ({ key, state, assets: [], checks: [], needs: [], retries: 0, ...more }) as unknown as Step;

function rows(steps: Step[], unfolded: string[] = [], withFailedCheck: string[] = []) {
  const all = stepRows(steps, new Set(unfolded), new Set(withFailedCheck as StepKey[]));
  return all.map(({ name, appearance }) => `${name}: ${appearance.words}`);
}

test("mapped steps share a row that names the failed one, and unfold", () => {
  const steps = [
    step("total", "abandoned", { blockedBy: "invert[k0]" }),
    step("invert[k0]", "failed"),
    step("invert[k1]", "succeeded", { retries: 1 }),
  ];
  expect(rows(steps)).toEqual(["invert: k0 failed", "total: needs invert[k0]"]);
  expect(rows(steps, ["invert"]).slice(1, 3)).toEqual(["k0: failed", "k1: succeeded, try 2"]);
});

test("steps take the name of their asset or check, and a failed check is not green", () => {
  const steps = [
    step("shop__orders", "succeeded", { assets: ["shop/orders"] }),
    step("shop__orders_positive", "succeeded", {
      checks: [{ asset: "shop/orders", name: "positive" }],
    }),
  ];
  expect(rows(steps, [], ["shop__orders_positive"])).toEqual([
    "shop/orders: succeeded",
    "positive: check failed",
  ]);
});

test("checks that share a name say whose they are, also where they block a step", () => {
  const check = (asset: string, state: string) =>
    step(`${asset}_full`, state, { checks: [{ asset, name: "full" }] });
  const steps = [
    check("a", "succeeded"),
    check("b", "failed"),
    step("c", "abandoned", { blockedBy: "b_full" }),
  ];
  expect(rows(steps)).toEqual(["a:full: succeeded", "b:full: failed", "c: needs b:full"]);
});

test("a remote step shows its queue's depth, or its task's progress", () => {
  const progress = { fraction: 0.4, message: "meshing", metadata: {} };
  const steps = [
    step("scan", "running", {
      wait: { on: "queue", queue: "gpu", depth: 3, workers: 0 },
      progress,
    }),
    step("mesh", "running", { wait: { on: "task", queue: "gpu", worker: "gpu@two" }, progress }),
  ];
  expect(rows(steps)).toEqual([
    "scan: on queue gpu with no worker, 3 waiting",
    "mesh: 40% meshing, running on gpu@two",
  ]);
});
