import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseExactly, stringifyExactly } from "./long-integers.ts";

test("an integer of any length comes back digit for digit", () => {
  const property = fc.property(fc.bigInt(), (id) => {
    const text = `{"ids":[${id},{"id":${id}}],"text":"\\"${id}"}`;
    expect(stringifyExactly(JSON.parse(JSON.stringify(parseExactly(text))))).toBe(text);
  });
  fc.assert(property, { seed: 1 });
});

test("everything else is read as JSON.parse reads it", () => {
  const text = String.raw`[9007199254740991, 0.12345678901234567, 1e30, "9007199254740993", "\\"]`;
  expect(parseExactly(text)).toEqual(JSON.parse(text));
  expect(() => parseExactly("[09007199254740993]")).toThrow(SyntaxError);
});

test("text that looks like a wrapped integer stays text", () => {
  const value = ['{"daglens/integer":"1"}'];
  expect(JSON.parse(stringifyExactly(value))).toEqual(value);
});
