/** Integers past the range of a JavaScript number. They stay calls of `int`, and are read from those. */
import { given, numberOf, stringOf } from "./read.ts";
import type { Value } from "./values.ts";

/** The value of `int(text, 16)`. */
export function hexadecimalOf(value: Value): bigint | undefined {
  if (value.kind !== "call" || value.name !== "builtins.int") return undefined;
  const digits = stringOf(value.args[0]?.value) ?? "";
  const isHexadecimal = numberOf(given(value, "base", 1)) === 16 && /^[\da-f]+$/i.test(digits);
  return isHexadecimal ? BigInt(`0x${digits}`) : undefined;
}

/** A digest is mostly used for its remainder, which is small again. */
export function longRemainder(left: Value, right: Value): number | undefined {
  const long = hexadecimalOf(left);
  return long !== undefined && right.kind === "int" && right.value > 0
    ? Number(long % BigInt(right.value))
    : undefined;
}
