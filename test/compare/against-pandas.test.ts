/** Random edits of random tables go through a run and its real copies, and pandas gives the counts. */
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { columnChanges, type RowCounts } from "../../common/model/comparison.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { project } from "../support/fixtures.ts";
import { definitions } from "../support/project.ts";
import { compare } from "./driver.ts";

const seeds = Number(process.env.DAGLENS_TABLE_SEEDS ?? 12);

interface Expected {
  whole: RowCounts;
  byId: RowCounts;
  added: string[];
  removed: string[];
  /** Nulls and distinct values, before and after. */
  profiles: Record<string, [number[], number[]]>;
}

test("the counts are those of pandas", async () => {
  const random = project({
    "random_tables.py": readFileSync(new URL("random_tables.py", import.meta.url), "utf8"),
    "side.txt": "0",
    ...definitions(`
      from random_tables import frames

      @dg.multi_asset(outs={f"t{seed}": dg.AssetOut() for seed in range(${seeds})})
      def tables():
          return tuple(frames(seed)[int(open("side.txt").read())] for seed in range(${seeds}))`),
  });
  const oracle = random.script(`
    import json, random_tables
    print(json.dumps([random_tables.expected(seed) for seed in range(${seeds})]))`);
  await random.run("*");
  random.write({ "side.txt": "1" });
  const { id, values } = await compare(random, "*");
  const { calls } = await random.runner();
  const all = JSON.parse(await oracle) as Expected[];
  expect(values).toHaveLength(seeds);

  for (const [place, guessed] of values.entries()) {
    const seed = Number(guessed.asset.slice(1));
    const { whole, byId, added, removed, profiles } = all[seed]!;
    if (guessed.kind !== "table") throw new Error(JSON.stringify(guessed));
    const by = async (key: string[]) => valueOf(await calls.compareByKey({ id, place, key }));
    expect(await by([]), guessed.asset).toMatchObject({ rows: whole });
    expect(await by(["id"]), guessed.asset).toMatchObject({
      rows: byId,
      keyRepeats: seed % 3 === 0,
    });
    if (seed % 3 > 0) expect(guessed, guessed.asset).toMatchObject({ key: ["id"], rows: byId });
    expect(columnChanges(guessed.columns)).toMatchObject({ added, removed });

    const shifts = valueOf(await calls.columnShifts({ id, place, key: [] }));
    for (const [name, [before, after]] of Object.entries(profiles)) {
      const shift = shifts.find((each) => each.name === name);
      const found = [shift?.before, shift?.after].map((it) =>
        it ? [it.nulls, it.distinct] : before,
      );
      expect(found, `${name} of ${guessed.asset}`).toEqual([before, after]);
    }
  }
  expect(all.filter(({ byId }) => byId.changed > 0).length).toBeGreaterThan(seeds / 2);
});
