import * as fc from "fast-check";
import { expect, test } from "vitest";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { indexAssets } from "../assets/asset-index.ts";
import { anyAssets, asset, graphOf } from "../testing/graphs.ts";
import { firstBudget, outlineAround, outlineOf } from "./outline.ts";
import { layRails } from "./rails.ts";

const chain = (length: number) =>
  Array.from({ length }, (_, n) => asset(`a${n}`, [`a${n - 1}`])).reverse();

test("a long chain is cut around the cursor, and the rest is counted", () => {
  const index = indexAssets(graphOf([...chain(20_000), asset("apart")]));
  const { keys, folded } = outlineAround(index, "a100" as AssetKey, firstBudget(index, true));
  expect(keys).toEqual(Array.from({ length: 13 }, (_, n) => `a${94 + n}`));
  expect(folded).toEqual({ upstream: 94, downstream: 19_893, other: 1 });
  expect(outlineOf(index, new Set(index.keys()), 2).keys).toEqual(["a0", "a1"]);
});

test("a small graph is listed whole and once, in the same order wherever the cursor is", async () => {
  const property = fc.property(anyAssets, (assets) => {
    const index = indexAssets(graphOf(assets));
    const { keys } = outlineOf(index, new Set(index.keys()), Infinity);
    expect(keys.toSorted()).toEqual([...index.keys()].sort());
    for (const key of keys)
      expect(outlineAround(index, key, firstBudget(index, true)).keys).toEqual(keys);
  });
  await fc.assert(property, { seed: 1 });
});

test("following the rails gives exactly the edges", async () => {
  const property = fc.property(anyAssets, (tangled) => {
    const acyclic = tangled.map((each) => ({
      ...each,
      deps: each.deps.filter((dep) => dep > each.key),
    }));
    const index = indexAssets(graphOf(acyclic));
    const { keys } = outlineOf(index, new Set(index.keys()), Infinity);
    let owners = new Map<number, AssetKey | undefined>();
    for (const [row, { lane, joins, passes, continues }] of layRails(index, keys).entries()) {
      expect(joins.map((each) => owners.get(each)).sort()).toEqual(
        index.get(keys[row]!)!.upstream.toSorted(),
      );
      expect(passes).not.toContain(lane);
      owners = new Map(passes.map((each) => [each, owners.get(each)]));
      if (continues) owners.set(lane, keys[row]);
    }
    expect(owners.size).toBe(0);
  });
  await fc.assert(property, { seed: 1 });
});
