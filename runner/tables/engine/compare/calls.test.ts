import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import type { AssetKey } from "../../../../common/model/asset-key.ts";
import type { RowKind } from "../../../../common/model/comparison.ts";
import { adopt } from "../adopt.ts";
import { Database } from "../database.ts";
import { comparingCalls } from "./calls.ts";
import { storedAlike } from "./equal-bytes.ts";
import { openSides } from "./sides.ts";

const [home, folder] = [process.cwd(), mkdtempSync(join(tmpdir(), "daglens-compare-"))];
let database: Database;
beforeAll(async () => {
  process.chdir(folder);
  database = await Database.open();
});
afterAll(() => {
  process.chdir(home);
  rmSync(folder, { recursive: true });
});

async function copyOf(query: string) {
  const named = { id: randomBytes(16).toString("hex"), asset: "trips" as AssetKey, source: "t" };
  mkdirSync(named.id);
  await database.query(`copy (${query}) to '${named.id}/source' (format parquet)`);
  return {
    ...named,
    ...(await adopt(database, { ...named, kind: "parquet" })),
    isPlain: false,
    at: 0,
  };
}

async function compare(before: string, after: string, key?: string[]) {
  const calls = comparingCalls(database);
  const pair = { before: await copyOf(before), after: await copyOf(after), key };
  return {
    difference: await calls.difference(pair),
    rows: (kind: RowKind, offset: number, limit: number) =>
      calls.differingRows({ ...pair, kind, offset, limit }),
    shifts: () => calls.columnShifts(pair),
  };
}

const table = (names: string, rows: string) => `from (values ${rows}) as t(${names})`;

describe("the guessed key", () => {
  test.each([
    ["an id before a label", "name, order_id", "('a', 1), ('b', 2)", ["order_id"]],
    ["the table's own id", "shop_id, id", "(7, 1), (8, 2)", ["id"]],
    ["an id named after the asset", "shop_id, trip_id", "(7, 1), (8, 2)", ["trip_id"]],
    ["a label with a null", "region, trips", "('n', 1), (null, 2)", ["region"]],
    ["a leading status", "status, hits", "(200, 1), (404, 2)", ["status"]],
    ["a label", "region, trips", "('n', 1), ('s', 2)", ["region"]],
    [
      "ids that go together, before a text",
      "note, orderId, line",
      "('a', 1, 1), ('b', 1, 2), ('c', 2, 1)",
      ["orderId", "line"],
    ],
    [
      "labels that go together",
      "shop, year, n",
      "('a', 1, 1), ('a', 2, 2), ('b', 1, 3)",
      ["shop", "year"],
    ],
    ["a leading whole number", "station, share", "(1, 0.5), (2, 0.5)", ["station"]],
    ["no measure", "kind, amount, fare", "('a', 1, 1.5), ('a', 2, 2.5)", []],
    ["no leading measure", "trips, kind", "(1, 'a'), (2, 'a')", []],
    ["no count of ids", "kind, num_orders", "('a', 1), ('a', 2)", []],
    ["nothing with a null", "id, kind", "(1, 'a'), (null, 'a')", []],
    [
      "no time of loading",
      "kind, updated_at",
      "('a', date '2026-01-01'), ('a', date '2026-01-02')",
      [],
    ],
  ])("is %s", async (_, names, rows, key) => {
    const { difference } = await compare(table(names, rows), table(names, rows));
    expect(difference.key).toEqual(key);
  });

  test("is unique on both sides, also beyond the sample", async () => {
    const rows = (id: string) => `select ${id} as id, 'r' || range as name from range(9000)`;
    expect((await compare(rows("range"), rows("range % 8999"))).difference.key).toEqual(["name"]);
  });

  test("is a label under which only some rows stay", async () => {
    const rows = (from: number) => `select 'r' || range as name from range(${from}, ${from + 5})`;
    expect((await compare(rows(0), rows(4))).difference.key).toEqual(["name"]);
    expect((await compare(rows(0), rows(5))).difference.key).toEqual([]);
  });

  test("is not an id that each run draws anew, unless there is no other", async () => {
    const rows = (name: string) => `select uuid() as id, ${name} as name from range(5)`;
    const keyOf = async (name: string) => (await compare(rows(name), rows(name))).difference.key;
    expect(await keyOf("'r' || range")).toEqual(["name"]);
    expect(await keyOf("'r'")).toEqual(["id"]);
  });
});

test.each([
  ["1", "1.0::double", 0],
  ["1", "1.4::double", 1],
  ["9007199254740993", "9007199254740992::double", 1],
  ["18446744073709551615::ubigint", "(-1)::tinyint", 1],
  ["0.50::decimal(2, 2)", "0.5::decimal(38, 30)", 0],
  ["100", "100.00", 0],
  ["100", "1.00", 1],
  ["0", "0.00::decimal(2, 2)", 0],
  ["0.1::decimal(38, 30)", "0.1::double", 0],
  ["0.10000000000000000001", "0.1::double", 1],
  ["'nan'::double", "'nan'::float", 0],
  ["'nan'::double", "null::double", 1],
  ["date '2026-01-01'", "timestamp_ns '2026-01-01'", 0],
  ["timestamp '2026-01-01 01:00'", "timestamp_ns '2026-01-01 01:00:00.000000001'", 1],
  ["timestamp '2026-01-01 01:00'", "timestamptz '2026-01-01 01:00:00+00'", 1],
  ["7", "'007'", 1],
  ["7::double", "'7'", 0],
  ["70::double", "'7'", 1],
  ["timestamp '2026-01-01'", "'2026-01-01'", 0],
  ["true", "1", 0],
  ["true", "2", 1],
  ["[1, null]", "[1.0::double, null]", 0],
  ["{a: 1, b: [{c: 2, d: 3}]}", "{b: [{d: 3, c: 2}], a: 1}", 0],
  ["{a: 1}", "{a: 1, b: 2}", 1],
  ["{a: null::int}", "null::struct(a int)", 1],
  ["map {'a': 1, 'b': 2}", "map {'b': 2, 'a': 1}", 0],
])("%s and %s differ in %i cells", async (before, after, changed) => {
  const sides = [`select 1 as id, ${before} as v`, `select 1 as id, ${after} as v`] as const;
  expect((await compare(...sides)).difference.rows.changed).toBe(changed);
  expect((await compare(...sides, [])).difference.rows.added).toBe(changed);
});

test.each([
  ["in step", "range(30)", "range(30)", "range"],
  ["with rows appended", "range(30)", "range(35)", "range"],
  ["with rows put in front", "range(5, 30)", "range(30)", "range"],
  ["in a window that has moved", "range(30)", "range(4, 36)", "range"],
  ["with a late row gone", "range(30)", "range(30) where range <> 27", "range"],
  ["with two rows swapped", "range(30)", "range(30)", "if(range in (7, 14), 21 - range, range)"],
  ["with an old row moved to the end", "range(30)", "range(30)", "if(range = 0, 99, range)"],
  ["in several slices", "range(210000)", "range(3, 210001) where range <> 200000", "range"],
])("rows %s are paired as a join pairs them", async (_, old, current, order) => {
  const before = `select range as id, 0 as v from ${old}`;
  const after = `select range as id, (range % 7 = 0)::int as v from ${current} order by ${order}`;
  const counts = await database.row(
    `select count(b.id) - count(a.v + b.v), count(a.id) - count(a.v + b.v), count_if(a.v <> b.v)
     from (${before}) a full join (${after}) b on a.id = b.id`,
  );
  const [added, removed, changed] = counts.map(Number);
  const { difference, rows } = await compare(before, after);
  expect(difference).toMatchObject({
    key: ["id"],
    rows: { added, removed, changed },
    columns: [{ changed: 0 }, { changed }],
  });
  for (const row of await rows("changed", 0, 9)) expect(row.before?.[0]).toBe(row.after?.[0]);
});

test("columns are skipped only if their bytes and their types are the same", async () => {
  const rows = (columns: string) =>
    `select range as id, hash(range) as same, ${columns}, [range] as list from range(130000)`;
  const [before, after] = [
    rows("hash(range) as late, 1.5::decimal(9, 1) as scaled, 1 as a, 2 as b"),
    rows(
      "hash(range + (range = 129999)::int) as late, 0.15::decimal(9, 2) as scaled, 1 as b, 2 as a",
    ),
  ];
  const sides = await openSides(database, {
    before: await copyOf(before),
    after: await copyOf(after),
  });
  expect([...(await storedAlike(sides))].map(({ name }) => name)).toEqual(["id", "same"]);
  const { columns } = (await compare(before, after)).difference;
  expect(columns.map(({ changed }) => changed)).toEqual([0, 0, 1, 130000, 130000, 130000, 0]);
  expect((await compare(before, before)).difference.rows.changed).toBe(0);
});

test.each([
  ["id", "(1, 0), (2, 0), (2, 1)"],
  ["id", "(null::int, 0), (null, 1)"],
  ["id", "(1.0::double, 0), ('nan', 0), ('nan', 1)"],
  ["id,v", "(1, 0), (1, null), (1, null)"],
])("the key %s repeats in the sorted rows %s", async (key, rows) => {
  const sorted = table("id, v", rows);
  expect((await compare(sorted, sorted, key.split(","))).difference.keyRepeats).toBe(true);
});

test("rows under one key pair off if equal, and otherwise in table order", async () => {
  const pair = await compare(
    table("id, v", "(1, 'a'), (1, 'b'), (1, 'c'), (1, 'c'), (null, 'x')"),
    table("id, v", "(1, 'c'), (1, 'z'), (null, 'y')"),
    ["id"],
  );
  expect(pair.difference.keyRepeats).toBe(true);
  expect(await pair.rows("changed", 0, 10)).toEqual([
    { before: ["1", "a"], after: ["1", "z"], changed: [1] },
    { before: [null, "x"], after: [null, "y"], changed: [1] },
  ]);
  const removed = await pair.rows("removed", 0, 10);
  expect(removed.map(({ before }) => before)).toEqual([
    ["1", "b"],
    ["1", "c"],
  ]);
});

test("pages follow the new table's order, and shifts name only what moved", async () => {
  const pair = await compare(
    "select range as id, range::double as v, 'x' as gone from range(300)",
    "select range as id, if(range < 9, null, range + 1)::double as v from range(300) order by 1 desc",
  );
  const page = await pair.rows("changed", 200, 2);
  expect(page.map(({ after }) => after)).toEqual([
    ["99", "100.0", null],
    ["98", "99.0", null],
  ]);
  expect(await pair.shifts()).toEqual([
    {
      name: "v",
      before: { nulls: 0, distinct: 300, min: "0", max: "299" },
      after: { nulls: 9, distinct: 291, min: "10", max: "300" },
    },
    { name: "gone", before: { nulls: 0, distinct: 1 } },
  ]);
});

test("tables that share no column share no row, and an empty one has a key all the same", async () => {
  const { difference } = await compare("select 1 as a", table("b", "(1), (2)"));
  expect(difference.rows).toEqual({ before: 1, after: 2, added: 2, removed: 1, changed: 0 });
  const emptied = await compare("select 1 as id", "select 1 as id limit 0");
  expect(emptied.difference).toMatchObject({ key: ["id"], rows: { removed: 1 } });
});

test("the row numbers that pandas writes into a file are not compared, but a named index is", async () => {
  const changedWith = async (name: string) =>
    (await compare(`select 1 as id, 0::bigint as ${name}`, `select 1 as id, 5::bigint as ${name}`))
      .difference.rows.changed;
  expect([await changedWith("__index_level_0__"), await changedWith("rank")]).toEqual([0, 1]);
});

test("a column may have the name of DuckDB's own row number", async () => {
  const pair = await compare(
    table("id, file_row_number", "(1, 7), (2, 7)"),
    table("id, file_row_number", "(1, 7), (2, 8)"),
  );
  expect(await pair.rows("changed", 0, 9)).toEqual([
    { before: ["2", "7"], after: ["2", "8"], changed: [1] },
  ]);
});
