/** Pydantic's limits on a value whose type is already known to be right. */
import type { Constraints } from "./schema.ts";
import type { ConfigValue } from "./value.ts";

// The slack that Pydantic allows when it divides floats.
const multipleTolerance = 1e-9;
// JavaScript's matcher backtracks where Pydantic's does not, so long texts are left to Pydantic.
const maxMatchedLength = 256;
// Repeated groups can take exponential time, and the rest mean something else in Pydantic's dialect.
const riskyPattern = /\)[*+{]|\[\[|&&|--|~~/;

/** The first limit that `value` breaks, alone. */
export function brokenConstraint(limits: Constraints, value: ConfigValue): Constraints | undefined {
  if (value.kind === "int" || value.kind === "float" || value.kind === "bool") {
    const { gt, ge, lt, le, multipleOf } = limits;
    const number = Number(value.value);
    if (gt !== undefined && number <= gt) return { gt };
    if (ge !== undefined && number < ge) return { ge };
    if (lt !== undefined && number >= lt) return { lt };
    if (le !== undefined && number > le) return { le };
    if (multipleOf && !isMultiple(number, multipleOf)) return { multipleOf };
  }
  const { minLength, maxLength, pattern } = limits;
  const length = lengthOf(value);
  if (length === undefined) return undefined;
  if (minLength !== undefined && length < minLength) return { minLength };
  if (maxLength !== undefined && length > maxLength) return { maxLength };
  if (pattern !== undefined && value.kind === "string" && surelyMisses(pattern, value.value)) {
    return { pattern };
  }
  return undefined;
}

function isMultiple(number: number, step: number): boolean {
  return Math.abs(number - Math.round(number / step) * step) <= multipleTolerance;
}

function lengthOf(value: ConfigValue): number | undefined {
  if (value.kind === "string") return Array.from(value.value).length;
  if (value.kind === "list" && value.complete) return value.items.length;
  if (value.kind === "mapping" && value.complete) return value.entries.length;
  return undefined;
}

function surelyMisses(pattern: string, text: string): boolean {
  // Classes such as \w cover all of Unicode in Pydantic, and only ASCII here.
  const isPlain = /^[ -~]*$/.test(text) && text.length <= maxMatchedLength;
  if (!isPlain || riskyPattern.test(pattern)) return false;
  try {
    return !new RegExp(pattern, "u").test(text);
  } catch {
    return false;
  }
}
