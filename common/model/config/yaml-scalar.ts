/** What an unquoted scalar means to Dagster: YAML 1.1 as PyYAML has it, but dates stay strings. */
import type { ScalarValue } from "./value.ts";

const nullForm = /^(?:~|null|Null|NULL|)$/;
const trueForm = /^(?:yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const falseForm = /^(?:no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const intForm = /^[-+]?(?:0b[01_]+|0[0-7_]*|0x[\da-fA-F_]+|[1-9][\d_]*(?::[0-5]?\d)*)$/;
const floatForm =
  /^(?:(?:[-+]?\d[\d_]*\.|\.\d)[\d_]*(?:[eE][-+]\d+)?|[-+]?\d[\d_]*(?::[0-5]?\d)+\.[\d_]*)$/;
const infinityForm = /^[-+]?\.(?:inf|Inf|INF)$/;
const notANumberForm = /^\.(?:nan|NaN|NAN)$/;
const reservedForm = /^(?:=|<<)$/;

/** Matches the text that is a string only in quotes. */
export const needsQuotes = new RegExp(
  [nullForm, trueForm, falseForm, intForm, floatForm, infinityForm, notANumberForm, reservedForm]
    .map(({ source }) => source)
    .join("|"),
);

export function readScalar(text: string): ScalarValue {
  if (nullForm.test(text)) return { kind: "null", value: null };
  if (trueForm.test(text)) return { kind: "bool", value: true };
  if (falseForm.test(text)) return { kind: "bool", value: false };
  if (notANumberForm.test(text)) return { kind: "float", value: NaN };

  const sign = text.startsWith("-") ? -1 : 1;
  const digits = text.replace(/^[-+]|_/g, "");
  if (infinityForm.test(text)) return { kind: "float", value: sign * Infinity };
  if (floatForm.test(text)) return { kind: "float", value: sign * magnitude(digits) };
  if (!intForm.test(text)) return { kind: "string", value: text };
  const places = digits.replace(/^0(?=\d)/, "0o");
  // Adding zero turns a negative zero, which Python's integers lack, into zero.
  const value = sign * magnitude(places) + 0;
  if (Math.abs(value) <= Number.MAX_SAFE_INTEGER || Number.isNaN(value))
    return { kind: "int", value };
  const exact = places.split(":").reduce((total, place) => total * 60n + BigInt(place), 0n);
  return { kind: "int", value, digits: String(BigInt(sign) * exact) };
}

/** Colons separate the places of a number in base 60. */
function magnitude(digits: string): number {
  return digits.split(":").reduce((total, place) => total * 60 + Number(place), 0);
}

export function writeScalar(scalar: ScalarValue): string {
  if (scalar.kind === "int") return scalar.digits ?? String(BigInt(scalar.value));
  if (scalar.kind !== "float") return String(scalar.value);
  const { value } = scalar;
  if (Number.isNaN(value)) return ".nan";
  if (!Number.isFinite(value)) return value > 0 ? ".inf" : "-.inf";
  // Without a point, `1` would be read back as an integer, and `1e-7` as a string.
  return (Object.is(value, -0) ? "-0" : String(value)).replace(/^-?\d+(?=e|$)/, "$&.0");
}
