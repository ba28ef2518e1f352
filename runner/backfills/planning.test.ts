/** Choosing, arranging and queueing together, with mappings that need no Python. */
import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { AssetKey } from "../../common/model/asset-key.ts";
import type { PartitionState } from "../../common/model/asset-status.ts";
import type { BackfillSpec } from "../../common/model/backfill.ts";
import { assetsOf, partitionLabel, type BackfillPlan } from "../store/backfill-plan.ts";
import { KeySet, noPartitions } from "../store/partitions/key-set.ts";
import { arrange } from "./arrange.ts";
import { choosePartitions } from "./choose.ts";
import type { Edge, Part } from "./parts.ts";
import { ReadyRuns } from "./ready-runs.ts";

/** A key covers the letters in it, so "ab" is to "a" and "b" as a week is to its days. */
const sets = { days: ["a", "b", "c", "d"], pairs: ["ab", "cd"] };
const overlap = (keys: string[], key: string) =>
  keys.filter((other) => other.includes(key) || key.includes(other));

function part(
  name: string,
  set: keyof typeof sets | undefined,
  parents: Part[] = [],
  batch = 1,
): Part {
  const keys = set ? new KeySet(sets[set]) : noPartitions;
  const edges = parents.map((parent): Edge => {
    const ends = { parent, asset: parent.assets[0]! };
    if (parent.set === set) return { ...ends, kind: "same" };
    if (!parent.set || !set) return { ...ends, kind: "all" };
    const mapping = {
      upstream: async (ours: string[]) => ours.map((key) => overlap(parent.keys.keys, key)),
      downstream: async (theirs: string[]) => theirs.flatMap((key) => overlap(keys.keys, key)),
    };
    return { ...ends, kind: "mapped", mapping };
  });
  const asset = name as AssetKey;
  return { name, assets: [asset], subjects: [{ asset }], set, keys, multi: false, batch, edges };
}

/** `built` lists the partitions that have data, as in "raw a". */
async function planOf(
  parts: Part[],
  spec: Pick<BackfillSpec, "from" | "to" | "only"> = {},
  built: string[] = [],
) {
  const statesOf = ({ name, keys }: Part) => [
    keys.keys.map((key): PartitionState =>
      built.includes(`${name} ${key}`.trim()) ? "materialized" : "missing",
    ),
  ];
  return arrange(
    parts,
    (await choosePartitions(parts, spec, { statesOf, blockedIn: () => new Set() })).keys,
  );
}

const lines = (plan: BackfillPlan) =>
  plan.runs.map((run) => `${assetsOf(plan, run).join("+")} ${partitionLabel(run) ?? "once"}`);

test("assets share a run, unless another partitioning lies between them", async () => {
  const raw = part("raw", "days");
  const clean = part("clean", "days", [raw]);
  const pair = part("pair", "pairs", [clean]);
  const share = part("share", "days", [clean, pair]);
  expect(lines(await planOf([raw, clean, pair, share], { to: "b" }))).toEqual([
    "raw+clean a",
    "raw+clean b",
    "pair ab",
    "share a",
    "share b",
  ]);
});

test("a range in a child's keys brings the partitions that it reads", async () => {
  const raw = part("raw", "days", [], Infinity);
  expect(lines(await planOf([raw, part("pair", "pairs", [raw])], { from: "cd" }))).toEqual([
    "raw c...d",
    "pair cd",
  ]);
});

test("only gaps run, no batch spans data, and a rollup follows whatever did run", async () => {
  const raw = part("raw", "days", [], 3);
  const parts = [raw, part("total", undefined, [raw])];
  const only = { only: ["missing" as const] };
  expect(lines(await planOf(parts, only, ["raw b", "total"]))).toEqual([
    "raw a",
    "raw c...d",
    "total once",
  ]);
  expect(lines(await planOf(parts, { ...only, from: "b", to: "b" }, ["raw b", "total"]))).toEqual(
    [],
  );
});

test("a failure holds only the runs that read the asset which failed", async () => {
  const [left, right] = [part("left", "days"), part("right", "days")];
  const plan = await planOf([
    left,
    right,
    part("pair", "pairs", [left]),
    part("total", undefined, [right]),
  ]);
  const queue = new ReadyRuns(plan, [...plan.runs.keys()]);
  const blockedBy = (asset: string) =>
    queue.end(queue.take()!, [asset as AssetKey]).map((number) => lines(plan)[number]);
  expect(blockedBy("right")).toEqual(["total once"]);
  expect(blockedBy("left")).toEqual(["pair ab"]);
});

const shapes = fc.array(
  fc.record({
    set: fc.constantFrom("days" as const, "pairs" as const, undefined),
    parents: fc.uniqueArray(fc.nat(5), { maxLength: 3 }),
    batch: fc.constantFrom(1, 1, 3, Infinity),
  }),
  { minLength: 1, maxLength: 7 },
);

test("whatever the graph, the timing and the failures, nothing starts before its input is built", async () => {
  const property = fc.asyncProperty(
    shapes,
    fc.array(fc.nat(7), { minLength: 20 }),
    async (shape, dice) => {
      let throws = 0;
      const roll = () => dice[throws++ % dice.length]!;
      const parts: Part[] = [];
      for (const { set, parents, batch } of shape) {
        parts.push(
          part(
            `p${parts.length}`,
            set,
            parents.flatMap((at) => parts[at] ?? []),
            set ? batch : 1,
          ),
        );
      }
      const plan = await planOf(parts);
      const cellsOf = (number: number) => {
        const run = plan.runs[number]!;
        const keys = run.partitions.length > 0 ? run.partitions : [""];
        return assetsOf(plan, run).flatMap((asset) => keys.map((key) => `${asset} ${key}`));
      };
      const inputsOf = (cell: string) => {
        const [name, key = ""] = cell.split(" ");
        const { edges } = parts.find((each) => each.name === name)!;
        return edges.flatMap(({ parent }) =>
          overlap(parent.keys.keys, key).map((read) => `${parent.name} ${read}`),
        );
      };
      const every = parts.flatMap(({ name, keys }) => keys.keys.map((key) => `${name} ${key}`));
      expect([...plan.runs.keys()].flatMap(cellsOf).sort()).toEqual(every.sort());

      // Each round is a retry of what has not succeeded. In the last, nothing fails.
      const built = new Set<string>();
      for (const mayFail of [true, false]) {
        const wanted = [...plan.runs.keys()].filter((number) => !built.has(cellsOf(number)[0]!));
        const queue = new ReadyRuns(plan, wanted);
        const running: number[] = [];
        let settled = 0;
        for (;;) {
          for (let next = queue.take(); next !== undefined; next = queue.take()) {
            const own = cellsOf(next);
            expect(
              own.flatMap(inputsOf).filter((input) => !built.has(input) && !own.includes(input)),
            ).toEqual([]);
            running.push(next);
          }
          const [ended] = running.splice(roll() % running.length, 1);
          if (ended === undefined) break;
          const fails = mayFail && roll() === 0;
          if (!fails) for (const cell of cellsOf(ended)) built.add(cell);
          settled += 1 + queue.end(ended, fails ? assetsOf(plan, plan.runs[ended]!) : []).length;
        }
        expect(settled).toBe(wanted.length);
      }
      expect(built.size).toBe(every.length);
    },
  );
  await fc.assert(property, { seed: 8, numRuns: 100 });
});
