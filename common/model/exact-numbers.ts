/**
 * JavaScript rounds a whole number above 2^53, such as a 64-bit id, cannot tell `1.0` from `1`, and
 * writes infinity as null. Python does none of that. Between the two, such a number travels as an
 * object that holds its text.
 */
import type { Json, JsonObject } from "./json.ts";

const key = "daglens/number";
const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const wrapped = new RegExp(
  String.raw`\{\s*"${key}": ?"(-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?)"\s*\}`,
  "g",
);

/** `text` is a number in JSON. It is wrapped only if JavaScript would change it. */
export function exactNumber(text: string): number | JsonObject {
  const number = Number(text);
  const isKept = isFloatText(text)
    ? Number.isFinite(number) && !Number.isInteger(number)
    : Number.isSafeInteger(number);
  return isKept ? number : { [key]: text };
}

/** `number`, which is not NaN, as a float. JSON's only way to say infinity is to overflow. */
export function exactFloat(number: number): Json {
  const text = Object.is(number, -0) ? "-0" : String(number).replace("Infinity", "1e999");
  return exactNumber(isFloatText(text) ? text : `${text}.0`);
}

export function isFloatText(text: string): boolean {
  return /[.eE]/.test(text);
}

/** The text of a wrapped number. Undefined for any other value. */
export function wrappedNumber(value: unknown): string | undefined {
  const text = typeof value === "object" && value !== null && key in value && value[key];
  return typeof text === "string" ? text : undefined;
}

/** A wrapped number is an object, but no mapping. */
export function isMapping(value: Json | undefined): value is JsonObject {
  const isObject = typeof value === "object" && value !== null && !Array.isArray(value);
  return isObject && wrappedNumber(value) === undefined;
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
