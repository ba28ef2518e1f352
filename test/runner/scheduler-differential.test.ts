import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { PlanStep } from "../../runner/scheduler/plan.ts";
import { StepScheduler } from "../../runner/scheduler/step-scheduler.ts";
import { play, type Attempt } from "../../runner/scheduler/testing/play.ts";
import { root } from "../../scripts/setup/checkout.ts";
import { project } from "../support/fixtures.ts";

interface Op {
  name: string;
  dynamic: boolean;
  required: boolean;
  /** The dynamic op that this one is mapped over. */
  over?: string;
  inputs: { kind: "plain" | "fan-in" | "collect"; from: string[] }[];
  /** For each mapping key, what each attempt does. */
  scripts: Attempt[][];
}

const mostly = <Value>(usual: Value, ...rare: Value[]) =>
  fc.oneof({ weight: 5, arbitrary: fc.constant(usual) }, fc.constantFrom(...rare));

const attemptDice = fc.record({
  count: mostly(3, 0, 0, 1),
  end: mostly("succeeded" as const, "failed"),
});
const opDice = fc.record({
  dynamic: fc.nat(2).map((roll) => roll === 0),
  required: fc.boolean(),
  inputs: fc.array(fc.record({ style: fc.nat(2), picks: fc.tuple(fc.nat(), fc.nat()) }), {
    maxLength: 3,
  }),
  scripts: fc.array(fc.tuple(mostly(0, 1, 2), attemptDice, attemptDice), {
    minLength: 3,
    maxLength: 3,
  }),
});
const jobs = fc.record({
  ops: fc.array(opDice, { minLength: 3, maxLength: 9 }).map((dice) => dice.reduce(addOp, [])),
  eager: mostly(false, true),
});

/** Keeps to what Dagster accepts: one fan-out for each op, and none inside another. */
function addOp(ops: Op[], dice: typeof opDice extends fc.Arbitrary<infer Dice> ? Dice : never) {
  const op: Op = { name: `op${ops.length}`, ...dice, inputs: [], scripts: [] };
  const fanOutOf = (source: Op) => (source.dynamic ? source.name : source.over);
  const collects = () => op.inputs.some(({ kind }) => kind === "collect");
  for (const { style, picks } of ops.length > 0 ? dice.inputs : []) {
    const [first, second] = picks.map((pick) => ops[pick % ops.length]!) as [Op, Op];
    const fanOut = fanOutOf(first);
    if (!fanOut) {
      const fansIn = style === 0 && !fanOutOf(second) && first !== second;
      op.inputs.push(
        fansIn
          ? { kind: "fan-in", from: [first.name, second.name] }
          : { kind: "plain", from: [first.name] },
      );
    } else if (style === 0 && !op.over) {
      op.inputs.push({ kind: "collect", from: [first.name] });
    } else if (!collects() && (op.over ?? fanOut) === fanOut) {
      op.over = fanOut;
      op.inputs.push({ kind: "plain", from: [first.name] });
    }
  }
  op.dynamic &&= !op.over;
  const emits = (count: number) => {
    if (op.dynamic) return ["result[k2]", "result[k0]", "result[k1]"].slice(0, count);
    return count > 0 || op.required ? ["result"] : [];
  };
  op.scripts = dice.scripts.map(([retries, early, last]) => [
    ...Array.from({ length: retries }, (): Attempt => ({
      emits: emits(early.count),
      end: "retrying",
    })),
    { emits: last.end === "failed" && last.count < 3 ? [] : emits(last.count), end: last.end },
  ]);
  return [...ops, op];
}

function ourOutcomes(steps: PlanStep[], ops: Op[], eager: boolean) {
  const scheduler = new StepScheduler(steps, { eager });
  play(scheduler, (_, key, retries) => {
    const [name, mappingKey = "k0"] = key.split(/[[\]]/);
    return ops.find((op) => op.name === name)!.scripts[Number(mappingKey.slice(1))]![retries]!;
  });
  expect(scheduler.isComplete).toBe(true);
  // Dagster records nothing for an abandoned step.
  const recorded = [...scheduler.steps.values()].filter(({ state }) => state !== "abandoned");
  return Object.fromEntries(
    recorded.map(({ key, state, retries }) => [key, `${state} ${retries}`]),
  );
}

test("on random graphs, the schedule does what Dagster's ActiveExecution does", async () => {
  const cases = await fc.sample(jobs, { seed: 20_261_231, numRuns: 600 });
  const oracle = project(
    { "jobs.json": JSON.stringify(cases) },
    { env: { PYTHONPATH: join(root, "runner", "worker") } },
  );
  const results = JSON.parse(
    await oracle.runPython(join(import.meta.dirname, "active_execution.py"), "jobs.json"),
  );

  const seen = new Set<string>();
  let compared = 0;
  for (const [index, { ops, eager }] of cases.entries()) {
    const { steps, outcomes } = results[index];
    const ours = ourOutcomes(steps, ops, eager);
    // Dagster waits for ever on a few graphs. Ours has been seen to finish, just above.
    if (outcomes === null) continue;
    expect(ours, JSON.stringify({ eager, ops })).toEqual(outcomes);
    compared += 1;
    for (const [key, outcome] of Object.entries(ours))
      seen.add(`${key.includes("[") ? "mapped " : ""}${outcome}`);
  }
  expect(compared).toBeGreaterThan(570);
  expect([...seen]).toEqual(
    expect.arrayContaining(["skipped 0", "failed 1", "mapped skipped 0", "mapped succeeded 2"]),
  );
});
