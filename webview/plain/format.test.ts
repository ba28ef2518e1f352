import { expect, test } from "vitest";
import { formatBriefly, formatNumber } from "./format.ts";

test("numbers keep every digit that they have, and gain none", () => {
  expect([1234567, 0.1, -0.000012, 1e-9, 2 ** 53 - 1].map(formatNumber)).toEqual([
    "1,234,567",
    "0.1",
    "-0.000012",
    "1e-9",
    "9,007,199,254,740,991",
  ]);
});

test("a brief number loses only the tail of its fraction", () => {
  expect([1234567, 1.421856, 0.00012345].map(formatBriefly)).toEqual([
    "1,234,567",
    "1.42",
    "0.000123",
  ]);
});
