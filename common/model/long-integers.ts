/**
 * JavaScript rounds a whole number above 2^53, such as a 64-bit id, and Python does not. Between
 * the two, such a number travels as an object that holds its digits.
 */
import type { Json } from "./json.ts";

const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const wrapped = /\{"daglens\/integer":"(-?\d+)"\}/g;

/** As `JSON.parse`, with each long integer wrapped. */
export function parseExactly(text: string): Json {
  // This one throws first, so that an error's position is that in the given text.
  const rounded = JSON.parse(text) as Json;
  if (!/\d{16}/.test(text)) return rounded;
  return JSON.parse(text.replace(stringOrNumber, wrapIfLong)) as Json;
}

/** As `JSON.stringify`, with each wrapped integer a number again. */
export function stringifyExactly(value: unknown): string {
  return JSON.stringify(value).replace(wrapped, "$1");
}

function wrapIfLong(token: string): string {
  const isLong = /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
  return isLong ? `{"daglens/integer":"${token}"}` : token;
}
