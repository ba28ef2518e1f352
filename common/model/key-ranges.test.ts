import * as fc from "fast-check";
import { expect, test } from "vitest";
import { describeRanges, rangeAround, rangesOf, readRange, type KeyRange } from "./key-ranges.ts";

const days = ["mon", "tue", "wed"];
const regions = ["north", "east", "south"];
const grid = {
  keys: days.flatMap((day) => regions.map((region) => `${day}|${region}`)),
  multi: true,
};

function keysIn(range: Partial<KeyRange>) {
  const reading = readRange(grid, range);
  return reading.kind === "keys" ? reading.keys : [];
}

test.each([
  ["mon|north", "wed|north", "mon|north tue|north wed|north"],
  ["tue|east", "wed|south", "tue|east tue|south wed|east wed|south"],
  ["tue", "tue", "tue|north tue|east tue|south"],
  ["south", undefined, "mon|south tue|south wed|south"],
  ["mon|south", "tue", "mon|south tue|south"],
])("from %s to %s is %s", (from, to, keys) => {
  expect(keysIn({ from, to }).join(" ")).toBe(keys);
});

test.each([
  ["mon", "thu", { kind: "unknown", key: "thu", choices: days }],
  ["west", "south", { kind: "unknown", key: "west", choices: regions }],
  ["mon|north", "wed|west", { kind: "unknown", key: "wed|west", choices: grid.keys }],
  ["mon", "south", { kind: "unknown", key: "south", choices: days }],
  ["mon|south", "wed|north", { kind: "backwards", first: "south", last: "north" }],
])("from %s to %s, the end that is at fault is named", (from, to, fault) => {
  expect(readRange(grid, { from, to })).toMatchObject(fault);
});

test("a bar in a key of one dimension is only a letter", () => {
  const list = { keys: ["a|2", "b|1", "c|2"] };
  expect(readRange(list, rangeAround(list, ["c|2", "a|2"]))).toEqual({ kind: "keys", ...list });
});

test("any two corners give the same rectangle", () => {
  expect(rangeAround(grid, ["wed|north", "mon|east"])).toEqual({
    from: "mon|north",
    to: "wed|east",
  });
});

test("the ranges of some keys, when typed in again, give those keys and no others", async () => {
  expect(describeRanges(rangesOf(grid, (key) => !key.endsWith("east")))).toBe(
    "mon|north...wed|north, mon|south...wed|south",
  );
  const property = fc.property(fc.subarray(grid.keys), (picked) => {
    const ranges = rangesOf(grid, (key) => picked.includes(key));
    expect(ranges.flatMap(keysIn).sort()).toEqual(picked.toSorted());
  });
  await fc.assert(property, { seed: 22 });
});
