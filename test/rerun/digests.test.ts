import { join } from "node:path";
import { expect, test } from "vitest";
import { groupBy } from "../../common/collections.ts";
import { root } from "../../scripts/setup/checkout.ts";
import { sharedProject } from "../support/fixtures.ts";

const it = sharedProject();

/** The expressions of one line give equal values, and those of two lines do not. */
const plain = [
  ["1", "3 - 2"],
  ["1.0"],
  ["True"],
  ["'1'"],
  ["b'1'"],
  ["bytearray(b'1')"],
  ["0.0"],
  ["-0.0"],
  ["float('nan')", "float('NaN')"],
  ["[1, 2]", "list(range(1, 3))"],
  ["(1, 2)"],
  ["[2, 1]"],
  ["[1.0, 2]"],
  ["[[1], 2]"],
  ["[[1, 2]]"],
  ["['ab', 'ab']", "[''.join('ab'), 'a' + 'b']"],
  ["['a', 'bab']"],
  ["Pair(1, 2)", "Pair(right=2, left=1)"],
  ["{'a': 1, 'b': [2]}", "dict(a=1, b=[2])"],
  ["{'b': [2], 'a': 1}"],
  ["collections.OrderedDict(a=1, b=[2])"],
  ["collections.defaultdict(list, a=1, b=[2])"],
  ["collections.defaultdict(int, a=1, b=[2])"],
  ["{'x', 'y', 'z', (1, 'w')}", "{(1, 'w'), *'zyx'}"],
  ["frozenset({'x', 'y', 'z', (1, 'w')})"],
  ["{1}"],
  ["{True}"],
  ["Decimal('1.0')", "Decimal('0.5') * 2"],
  ["Decimal('1.00')"],
  ["dt.date(2026, 1, 1)"],
  ["dt.datetime(2026, 1, 1)"],
  ["dt.datetime(2026, 1, 1, tzinfo=dt.timezone.utc)"],
  ["dt.datetime(2026, 1, 1, tzinfo=ZoneInfo('Europe/London'))"],
  ["dt.datetime(2026, 1, 1, 1, tzinfo=ZoneInfo('Europe/Paris'))"],
  ["Order(1)", "Order()"],
  ["Order(1.0)"],
  ["Refund(1)"],
  ["[Colour.RED]", "[Colour(1)]"],
  ["[Colour.BLUE]"],
];

const frame = "{'a': [1, 2], 'b': ['x', None]}";
const tables = [
  ["np.arange(6).reshape(2, 3)", "np.asfortranarray([[0, 1, 2], [3, 4, 5]])"],
  ["np.arange(6).reshape(3, 2)"],
  ["np.arange(6, dtype='u8').reshape(2, 3)"],
  ["np.int64(1)"],
  ["np.array(1)"],
  ["np.array([1, 'a'], dtype=object)", "np.array([0, 1, 'a'], dtype=object)[1:]"],
  ["np.array([1.0, 'a'], dtype=object)"],
  ["np.array(['2026-01-01'], dtype='M8[D]')"],
  [
    `pd.DataFrame(${frame})`,
    "pd.DataFrame({'a': [1, 2]}).assign(b=['x', None])",
    `pd.concat([pd.DataFrame(${frame})[:1], pd.DataFrame(${frame})[1:]], ignore_index=True)`,
  ],
  [`pd.DataFrame(${frame})[['b', 'a']]`],
  [`pd.DataFrame(${frame}).rename(columns={'a': 'c'})`],
  [`pd.DataFrame(${frame}).astype({'a': float})`],
  [`pd.DataFrame(${frame}).astype({'a': 'Int64'})`],
  [`pd.DataFrame(${frame}).astype({'b': 'category'})`],
  [`pd.DataFrame(${frame}).astype({'b': pd.CategoricalDtype(['x', 'y'])})`],
  [`pd.DataFrame(${frame}).astype({'b': 'string[python]'})`],
  [`pd.DataFrame(${frame}).astype({'b': object})`],
  [`pd.DataFrame(${frame}, index=[1, 2])`],
  [`pd.DataFrame(${frame}).rename_axis('id')`],
  [`pd.DataFrame(${frame}).set_index(['a', 'b'])`],
  [`pd.DataFrame(${frame})[::-1].reset_index(drop=True)`],
  ["pd.Series([1, None], dtype='Int64')", "pd.Series([1, 7], dtype='Int64').mask([False, True])"],
  ["pd.Series([1, 0], dtype='Int64')"],
  ["pd.Series([1, 0], dtype='Int64', name='a')"],
  ["pd.Series(pd.date_range('2026', periods=2, tz='UTC'))"],
  ["pd.Series(pd.date_range('2026', periods=2, tz='Europe/London'))"],
  ["pd.Series([Decimal('1.0'), pd.Timestamp('2026'), pd.NA])"],
  ["pd.Series([Decimal('1.00'), pd.Timestamp('2026'), pd.NA])"],
  [
    `pl.DataFrame(${frame})`,
    `pl.concat([pl.DataFrame(${frame})[:1], pl.DataFrame(${frame})[1:]], rechunk=False)`,
    "pl.DataFrame({'a': [0, 1, 2], 'b': ['a text too long to be inlined', 'x', None]}).filter(pl.col('a') > 0)",
    `pl.DataFrame(${frame}).reverse().sort('a')`,
  ],
  [`pl.DataFrame(${frame}).reverse()`],
  [`pl.DataFrame(${frame}).rename({'a': 'c'})`],
  [`pl.DataFrame(${frame}).cast({'a': pl.Int32})`],
  ["pl.Series('a', [[1], [2, 3]])"],
  ["pl.Series('a', [[1, 2], [3]])"],
  ["pl.Series('a', ['x', 'y'], pl.Categorical)"],
  ["pl.Series('a', ['y', 'x'], pl.Categorical)"],
  [
    `pa.table(${frame})`,
    `pa.concat_tables([pa.table(${frame})[:1], pa.table(${frame})[1:]])`,
    "pa.table({'a': [0, 1, 2], 'b': ['w', 'x', None]})[1:]",
  ],
  [`pa.table(${frame}).take([1, 0])`],
  [`pa.table(${frame}).rename_columns(['c', 'b'])`],
  ["pa.array(['x', 'y']).dictionary_encode()"],
  ["pa.array(['x', 'z']).dictionary_encode()"],
];

const unprovable = [
  "object()",
  "[Path('a')]",
  "iter([1])",
  "Rows([1])",
  "Priced()",
  "Rated()",
  "collections.defaultdict(lambda: 1)",
  "list(range(1_000_000))",
  "'a' * 2_000_000",
  "np.zeros(1_000_000)",
  "np.ma.array([1])",
  "pd.Series([object()])",
  "pd.Series([0, 1], dtype='Sparse[int]')",
  `pl.LazyFrame(${frame})`,
  "pl.Series([object()], dtype=pl.Object)",
];

async function digests(sources: string[], seed: string, ...withLibraries: string[]) {
  const script = join(import.meta.dirname, "digest_values.py");
  const args = [script, join(root, "runner", "worker"), JSON.stringify(sources), ...withLibraries];
  const command = it.startProgram(it.python, args, { PYTHONHASHSEED: seed });
  expect(await command.exit, command.output).toBe(0);
  return JSON.parse(command.output) as Record<string, string | null>;
}

test("values have one digest just if they are the same in type, order and content", async () => {
  const expected = [...plain, ...tables];
  const found = await digests([...expected.flat(), ...unprovable], "1", "libraries");
  const groups = groupBy(Object.keys(found), (source) => found[source]);
  expect(groups.get(null)).toEqual(unprovable);
  groups.delete(null);
  expect([...groups.values()]).toEqual(expected);

  // With no library imported, and with sets in another order.
  expect(found).toMatchObject(await digests(plain.flat(), "2"));
});
