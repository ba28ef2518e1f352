/** Pages, sorts, filters and profiles of a copy, and the command that prints them. */
import { beforeAll, expect, test } from "vitest";
import type { Filter } from "../../common/model/table-view.ts";
import { valueOf } from "../../common/protocol/problem-error.ts";
import { sharedProject } from "../support/fixtures.ts";
import { anyValue, previewOf, tryRows } from "./values.ts";

const project = sharedProject(anyValue("from zoneinfo import ZoneInfo"));
const odd = "'); drop table x; -- $p1";
const small = `[dict(zip(["n", "x", "text", "at", "wait"], row)) for row in [
  (2**60, 1.5, "Tea\\x1b[2J\\x9b", dt.datetime(2024, 1, 1, tzinfo=ZoneInfo("Europe/Rome")), dt.timedelta(hours=-1)),
  (2**60 + 1, float("nan"), "", dt.datetime(2024, 1, 1, 0, 30, tzinfo=ZoneInfo("Europe/Rome")), dt.timedelta(days=2)),
  (2, None, None, None, None),
  (None, -1.0, "${odd}", None, dt.timedelta(0)),
  (1, 1.5, "null", None, None),
]]`;
const size = 130_000;
const copies = { small: "", large: "" };
beforeAll(async () => {
  copies.large = (
    await previewOf(
      project,
      `[(n, n * 7919 % 1000, 2**62 + n % 20, 0, 0, 0, 0) for n in range(${size})]`,
    )
  ).copy.id;
  copies.small = (await previewOf(project, small)).copy.id;
});

test.for<[Filter["column"], Filter["test"], string, number[]]>([
  [0, "=", "1152921504606846977", [1]],
  [0, "<", "1.5", [4]],
  [0, "=", "1.5", []],
  [0, ">", "1e3", [0, 1]],
  [0, "!=", "2", [0, 1, 3, 4]],
  [1, ">", "0", [0, 4]],
  [1, "=", "NaN", [1]],
  [1, "contains", "Na", [1]],
  [1, "null", "", [1, 2]],
  [2, "=", "", [1]],
  [2, "=", odd, [3]],
  [2, "contains", "%", []],
  [2, "lacks", "TEA", [1, 2, 3, 4]],
  [3, "=", "2024-01-01", [0]],
  [3, ">", "2023-12-31 23:00:00Z", [1]],
  [3, "contains", "00:30:00+01", [1]],
  [4, "<", "00:00:00", [0]],
  [4, "=", "2 days 00:00:00", [1]],
  [4, "=", "-01:00:00", [0]],
  [undefined, "contains", "1.5", [0, 4]],
])("column %s %s %j keeps the rows %j", async ([column, kind, value, kept]) => {
  const filters = [{ column, test: kind, value }];
  expect(valueOf(await tryRows(project, copies.small, { filters }))).toMatchObject({
    total: kept.length,
    positions: kept,
  });
});

test("a sort is stable, and has the missing values last both ways", async () => {
  const order = async (descending: boolean) =>
    valueOf(await tryRows(project, copies.small, { sort: [{ column: 1, descending }] })).positions;
  expect(await order(false)).toEqual([3, 0, 4, 1, 2]);
  expect(await order(true)).toEqual([0, 4, 3, 1, 2]);
});

test("pages at any depth are those of the whole sorted and filtered table", async () => {
  const keyOf = (n: number) => (n * 7919) % 1000;
  const expected = Array.from({ length: size }, (_, n) => n)
    .filter((n) => keyOf(n) >= 100)
    .sort((a, b) => keyOf(b) - keyOf(a));
  const view = {
    sort: [{ column: 1, descending: true }],
    filters: [{ column: 1, test: ">=", value: "100" } as const],
  };
  for (const offset of [0, 49_900, 116_900, 500_000]) {
    const page = valueOf(await tryRows(project, copies.large, { ...view, offset, limit: 300 }));
    expect(page.total).toBe(expected.length);
    expect(page.rows.map(([n]) => Number(n))).toEqual(expected.slice(offset, offset + 300));
  }
  const plain = await tryRows(project, copies.large, { offset: 102_399, limit: 2, columns: [0] });
  expect(valueOf(plain).rows).toEqual([["102399"], ["102400"]]);
});

test("a profile counts exactly, and each of its bars has the rows between its ends", async () => {
  const { calls } = await project.runner();
  expect(valueOf(await calls.tableProfile({ copy: copies.small, column: 1 }))).toMatchObject({
    ...{ rows: 5, nulls: 1, nans: 1, distinct: 2, min: "-1.0", max: "1.5" },
    histogram: {
      bars: [
        { from: "-1.0", count: 1 },
        { from: "1.5", count: 2 },
      ],
    },
  });
  const { distinct, histogram } = valueOf(
    await calls.tableProfile({ copy: copies.large, column: 1 }),
  );
  expect(distinct).toBe(1000);
  const huge = valueOf(await calls.tableProfile({ copy: copies.large, column: 2 })).histogram;
  expect(huge.bars.map(({ count }) => count)).toEqual(Array(20).fill(6500));
  expect(histogram.bars).toEqual(
    Array.from({ length: 20 }, (_, n) => ({
      from: `${n * 50}`,
      to: `${n * 50 + 49}`,
      count: 6500,
    })),
  );
});

test("the command prints a page in which nothing can act on the terminal", async () => {
  const flags = ["--columns", "x,text", "--sort", "x:desc", "--filter", "n is not null", "-n", "3"];
  expect(await project.daglens("preview", "value", ...flags, "--profile")).toEqual({
    code: 0,
    output: [
      "value: 5 rows, 2 columns, from value__io_manager",
      "",
      "       x  text",
      "   float  str",
      "1    1.5  Tea␛[2J\\u009b",
      '5    1.5  "null"',
      '2    NaN  ""',
      "",
      "Rows 1 to 3 of 4 matching. For the next: --offset 3",
      "",
      "COLUMN  NULLS  NAN  DISTINCT  LEAST  GREATEST  HISTOGRAM",
      "x       1      1    1         1.5    1.5       █",
      'text    1      0    3         ""     "null"    ███',
      "",
    ].join("\n"),
  });
  const { output } = await project.daglens("preview", "value", "--json", "--search", "tea");
  expect(output).not.toContain("\x9b");
  expect(JSON.parse(output)).toMatchObject({
    totalRows: 5,
    matchingRows: 1,
    rows: [
      ["1152921504606846976", "1.5", "Tea\x1b[2J\x9b", "2024-01-01 00:00:00+01:00", "-01:00:00"],
    ],
  });
  expect(await project.daglens("preview", "value", "--filter", "at>soon")).toMatchObject({
    code: 2,
    output: expect.stringContaining("The filter on at needs a date or a time"),
  });
});
