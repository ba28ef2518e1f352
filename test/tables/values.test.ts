/** Each kind of value arrives exactly, under the names and types that its library gives. */
import { describe, expect, test } from "vitest";
import { sharedProject } from "../support/fixtures.ts";
import { anyValue, byColumn, previewOf, tryPreview } from "./values.ts";

const full = sharedProject(
  anyValue("import duckdb, numpy as np, pandas as pd, polars as pl, pyarrow as pa"),
);
const withoutArrow = sharedProject(
  anyValue("import sys; sys.modules['pyarrow'] = None; import numpy as np, pandas as pd"),
);
const columnsOf = async (expression: string, project = full) =>
  byColumn(await previewOf(project, expression));

describe.for([
  ["with", full],
  ["without", withoutArrow],
] as const)("pandas %s pyarrow", ([, project]) => {
  test("keeps each type of column", async () => {
    const frame = String.raw`pd.DataFrame({
      "float": [0.1, np.nan, -np.inf],
      "single": np.array([0.1, 2, 3], "float32"),
      "unsigned": np.array([2**64 - 1, 0, 1], "uint64"),
      "nullable": pd.array([2**62 + 1, None, 0], "Int64"),
      "text": ["", None, 'a,"b"\r\n\0'],
      "mixed": [1, "1", None],
      "category": pd.Categorical([10, None, 9]),
      "zoned": pd.to_datetime(["2024-01-01 12:00:00.000000001", None, "2024-07-01 12:00:00.0"]).tz_localize("America/St_Johns"),
      "offset": pd.to_datetime(["2024-01-01 00:00+02:00"] * 3).as_unit("s"),
      "naive": pd.to_datetime(["1969-12-31 23:59:59.123456789", None, None]),
      "wait": pd.to_timedelta(["-1.5s", None, "49h"]).as_unit("ms"),
      "decimal": [Decimal("12345678901234567890.123456789"), None, Decimal("1E+2")],
      "nested": [{"b": 1, "a": [None]}, np.array([1, 2]), {3}],
      "date": [dt.date(2024, 2, 29), pd.NaT, None],
      "period": pd.period_range("2024-01", periods=3, freq="M"),
      "complex": [1j, 2, 3],
    })`;
    const offset = "2024-01-01 00:00:00+02:00";
    expect(await columnsOf(frame, project)).toEqual([
      ["float", "float64", "0.1", "NaN", "-inf"],
      ["single", "float32", "0.1", "2.0", "3.0"],
      ["unsigned", "uint64", "18446744073709551615", "0", "1"],
      ["nullable", "Int64", "4611686018427387905", null, "0"],
      ["text", "str", "", null, 'a,"b"\r\n\0'],
      ["mixed", "object", "1", '"1"', null],
      ["category", "category", "10", null, "9"],
      [
        "zoned",
        "datetime64[ns, America/St_Johns]",
        "2024-01-01 12:00:00.000000001-03:30",
        null,
        "2024-07-01 12:00:00-02:30",
      ],
      ["offset", "datetime64[s, UTC+02:00]", offset, offset, offset],
      ["naive", "datetime64[ns]", "1969-12-31 23:59:59.123456789", null, null],
      ["wait", "timedelta64[ms]", "-00:00:01.5", null, "2 days 01:00:00"],
      ["decimal", "object", "12345678901234567890.123456789", null, "100.000000000"],
      ["nested", "object", '{"a": [null], "b": 1}', "[1, 2]", "[3]"],
      ["date", "object", "2024-02-29", null, null],
      ["period", "period[M]", "2024-01", "2024-02", "2024-03"],
      ["complex", "complex128", "1j", "(2+0j)", "(3+0j)"],
    ]);
  });

  test("keeps the index, and names that are not text or not distinct", async () => {
    const index = `pd.MultiIndex.from_tuples([("x", 7)], names=["a", None])`;
    const frame = `pd.DataFrame([[1, 2, 3, 4, 5]], ${index}, ["a", "a", "A", 0, ("b", "c")])`;
    expect((await columnsOf(frame, project)).map(([name, , cell]) => `${name}=${cell}`)).toEqual([
      "a=x",
      "level_1=7",
      "a=1",
      "a=2",
      "A=3",
      "0=4",
      "b / c=5",
    ]);
    const sorted = await previewOf(project, `pd.DataFrame({"a": [5, 6]})[::-1]`);
    expect(sorted).toMatchObject({ labels: ["1", "0"], rows: [["6"], ["5"]] });
    expect(await columnsOf(`pd.Series({2024: 1}, name="n")`, project)).toEqual([
      ["index", "int64", "2024"],
      ["n", "int64", "1"],
    ]);
    expect(await columnsOf(`pd.DataFrame({"a": [1]})[:0]`, project)).toEqual([["a", "int64"]]);
  });
});

test("Polars keeps null and NaN apart, and its own types", async () => {
  const frame = `pl.LazyFrame({
    "x": [float("nan"), None],
    "X": pl.Series([2**100, None], dtype=pl.Int128),
    "kind": pl.Series(["b", "a"], dtype=pl.Categorical),
    "at": pl.Series([dt.datetime(2024, 7, 1), None]).dt.replace_time_zone("Asia/Tokyo"),
    "wait": [dt.timedelta(days=1), None],
    "items": [[1, None], []],
  })`;
  expect(await columnsOf(frame)).toEqual([
    ["x", "Float64", "NaN", null],
    ["X", "Int128", "1267650600228229401496703205376", null],
    ["kind", "Categorical", "b", "a"],
    ["at", "Datetime(time_unit='us', time_zone='Asia/Tokyo')", "2024-07-01 00:00:00+09:00", null],
    ["wait", "Duration(time_unit='us')", "1 day 00:00:00", null],
    ["items", "List(Int64)", "[1, NULL]", "[]"],
  ]);
  expect(await columnsOf(`pl.Series("s", [1])`)).toEqual([["s", "Int64", "1"]]);
});

test("Arrow and DuckDB lose no digit", async () => {
  const digits = "1234567890".repeat(5);
  const table = `pa.table([
    pa.array([Decimal("${digits}")], pa.decimal256(50)), pa.nulls(1), pa.array([{"k": 1, "K": 2}]),
    pa.array([b"\\xff"]), pa.array([dt.time(1, 2)]),
  ], ["a", "a", "s", "b", "t"])`;
  expect(await columnsOf(table)).toEqual([
    ["a", "decimal256(50, 0)", digits],
    ["a", "null", null],
    ["s", "struct<k: int64, K: int64>", '{"K": 2, "k": 1}'],
    ["b", "binary", "\\xFF"],
    ["t", "time64[us]", "01:02:00"],
  ]);
  const query = `select sum(9007199254740993) as a, 1.50 as a, interval 1 month as "x""; --"`;
  expect(await columnsOf(`duckdb.sql('''${query}''')`)).toEqual([
    ["a", "HUGEINT", "9007199254740993"],
    ["a", "DECIMAL(3,2)", "1.50"],
    ['x"; --', "INTERVAL", "1 month"],
  ]);
});

test("numpy arrays are laid out by their shape", async () => {
  expect(await columnsOf("np.arange(4, dtype='int8').reshape(2, 2)")).toEqual([
    ["0", "int8", "0", "2"],
    ["1", "int8", "1", "3"],
  ]);
  expect(await columnsOf("np.array([(0.1, 'NaT')], [('x', 'f4'), ('at', 'M8[ns]')])")).toEqual([
    ["x", "float32", "0.1"],
    ["at", "datetime64[ns]", null],
  ]);
});

test("records are a table, and any other plain value has its text too", async () => {
  const records = await previewOf(
    full,
    `[{"n": 2**70, "x": 1, "s": "\\ud800"}, collections.namedtuple("Row", "x more")(0.5, True), {}]`,
  );
  expect([records.copy.isPlain, records.text]).toEqual([false, undefined]);
  expect(byColumn(records)).toEqual([
    ["n", "int", "1180591620717411303424", null, null],
    ["x", "float | int", "1.0", "0.5", null],
    ["s", "str", "\\ud800", null, null],
    ["more", "bool", null, "true", null],
  ]);
  expect(await previewOf(full, `{"b": [1], "a": None}`)).toMatchObject({
    text: "{'a': None, 'b': [1]}",
    rows: [
      ["b", "[1]"],
      ["a", null],
    ],
  });
  expect(await previewOf(full, "[]")).toMatchObject({ copy: { rows: 0, columns: [] }, rows: [] });
  expect(await previewOf(full, "[None]")).toMatchObject({ rows: [[null]] });
});

test("a change in the unprinted middle of a nested frame still changes its cell and its text", async () => {
  const split = (middle: number) =>
    previewOf(full, `{"train": pd.DataFrame({"a": [0] * 50 + [${middle}] + [0] * 50})}`);
  const [first, again, changed] = [await split(1), await split(1), await split(2)];
  expect([again.text, again.rows]).toEqual([first.text, first.rows]);
  expect(changed.text).not.toBe(first.text);
  expect(changed.rows).not.toEqual(first.rows);
});

test.for([
  "range(10**12)",
  "np.broadcast_to(1, (10**8, 20))",
  "duckdb.sql('select range as a, 1, 2, 3, 4, 5, 6, 7, 8, 9 from range(1000000000000)')",
])("%s is refused before any of it is written", async (expression) => {
  full.write({ "value.py": expression });
  expect(await tryPreview(full, "value")).toMatchObject({
    problem: { code: "copy-too-many-cells", facts: { limit: "500,000,000" } },
  });
});
