import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseExactly, stringifyExactly } from "./exact-numbers.ts";

test("an integer of any length comes back digit for digit", async () => {
  const property = fc.property(fc.bigInt(), (id) => {
    const text = `{"ids":[${id},{"id":${id}}],"text":"\\"${id}"}`;
    expect(stringifyExactly(JSON.parse(JSON.stringify(parseExactly(text))))).toBe(text);
  });
  await fc.assert(property, { seed: 1 });
});

test("a whole float stays a float, in indented text too", () => {
  expect(stringifyExactly(parseExactly("[1.0, 1e20, -2.50e1, 1]"))).toBe("[1.0,1e20,-2.50e1,1]");
  expect(stringifyExactly(parseExactly("[1.0]"), 2)).toBe("[\n  1.0\n]");
});

test("a float too large for a double stays infinite", () => {
  expect(stringifyExactly(parseExactly("[1e999,-1e999]"))).toBe("[1e999,-1e999]");
});

test("everything else is read as JSON.parse reads it", () => {
  const text = String.raw`[9007199254740991, 0.12345678901234567, 1e-30, "9007199254740993", "\\"]`;
  expect(parseExactly(text)).toEqual(JSON.parse(text));
  expect(() => parseExactly("[09007199254740993]")).toThrow(SyntaxError);
});

test("text that looks like a wrapped number stays text", () => {
  const value = ['{"daglens/number":"1"}'];
  expect(JSON.parse(stringifyExactly(value))).toEqual(value);
});
