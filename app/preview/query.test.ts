import { expect, test } from "vitest";
import type { AssetKey } from "../../common/model/asset-key.ts";
import { parseColumns, parseFilter, parseSort } from "./query.ts";

const names = ["price", "a>b", "twice", "twice", "x:desc", "last, first"];
const table = { asset: "shop" as AssetKey, columns: names.map((name) => ({ name })) };

test.for([
  ["price>=10", 0, ">=", "10"],
  [" price == ' a=b '", 0, "=", " a=b "],
  ["price=", 0, "=", ""],
  ["price!~x", 0, "lacks", "x"],
  ["price IS NOT NULL", 0, "not null", ""],
  ["price~this is null", 0, "contains", "this is null"],
  ["a>b>1", 1, ">", "1"],
  ["#4!=1", 3, "!=", "1"],
] as const)("the filter %s is read", ([text, column, expected, value]) => {
  expect(parseFilter(table, text)).toEqual({ column, test: expected, value });
});

test("a name is taken whole before it is split", () => {
  expect(parseSort(table, "x:desc")).toEqual({ column: 4, descending: false });
  expect(parseSort(table, "x:desc:DESC")).toEqual({ column: 4, descending: true });
  expect(parseColumns(table, "last, first")).toEqual([5]);
  expect(parseColumns(table, "a>b, price")).toEqual([1, 0]);
});

test("what cannot be read is refused with its cause", () => {
  expect(() => parseFilter(table, "prize>1")).toThrow('no column "prize". Did you mean price?');
  expect(() => parseFilter(table, "price")).toThrow('"price" is not a filter');
  expect(() => parseSort(table, "twice")).toThrow("Name one by its number: #3, #4.");
  expect(() => parseSort(table, "#7")).toThrow('no column "#7"');
});
