/**
 * JavaScript rounds a whole number above 2^53, such as a 64-bit id, and cannot tell `1.0` from `1`.
 * Python does neither. Between the two, such a number travels as an object that holds its text.
 */
import type { Json } from "./json.ts";

const key = "daglens/number";
const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const wrapped = new RegExp(
  String.raw`\{\s*"${key}": ?"(-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)"\s*\}`,
  "g",
);

/** `text` is a number in JSON. It is wrapped only if JavaScript would change it. */
export function exactNumber(text: string): Json {
  const number = Number(text);
  const isKept = /[.eE]/.test(text) ? !Number.isInteger(number) : Number.isSafeInteger(number);
  return isKept ? number : { [key]: text };
}

/** The text of a wrapped number. Undefined for any other value. */
export function wrappedNumber(value: Json): string | undefined {
  const text = typeof value === "object" && value !== null && key in value && value[key];
  return typeof text === "string" ? text : undefined;
}

/** As `JSON.parse`, with such numbers wrapped. */
export function parseExactly(text: string): Json {
  // This throws first, so that an error's position is that in the given text.
  JSON.parse(text);
  const exact = (token: string): string => {
    const value = token.startsWith('"') ? 0 : exactNumber(token);
    return typeof value === "number" ? token : JSON.stringify(value);
  };
  return JSON.parse(text.replace(stringOrNumber, exact)) as Json;
}

/** As `JSON.stringify`, with each wrapped number a number again. */
export function stringifyExactly(value: unknown, indent?: number): string {
  return JSON.stringify(value, undefined, indent).replace(wrapped, "$1");
}
