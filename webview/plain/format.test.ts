import { expect, test } from "vitest";
import { formatBriefly, valueInWords } from "./format.ts";

test("a user's number is shown as it was given, since it may be a year, a date or an id", () => {
  const shown = ["2024", "20240115", "0.1", "-0.000012", "1e-9", "9007199254740991"];
  expect(shown.map((text) => valueInWords({ kind: "number", value: Number(text) }))).toEqual(shown);
});

test("a brief number loses only the tail of its fraction", () => {
  expect([1234567, 1.421856, 0.00012345].map(formatBriefly)).toEqual([
    "1234567",
    "1.42",
    "0.000123",
  ]);
});
