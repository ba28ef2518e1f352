/** What a one-line field shows of a value, and the value that its text stands for. */
import type { Scalar } from "../../common/model/config/schema.ts";
import { exactFloat, exactNumber, stringifyExactly } from "../../common/model/exact-numbers.ts";
import type { Json } from "../../common/model/json.ts";

const integerForm = /^\s*[-+]?\d+\s*$/;
const numberForm = /^\s*[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?\s*$/i;

export function fieldText(value: Json): string {
  return typeof value === "string" ? value : stringifyExactly(value);
}

/** Text that is no number stays text, and the validator then says what it should be. */
export function fieldValue(scalar: Scalar, text: string): Json {
  if (scalar === "string" || !numberForm.test(text)) return text;
  if (integerForm.test(text)) return exactNumber(String(BigInt(text)));
  const number = Number(text);
  // Whoever types 1e6 where an integer belongs means one.
  return scalar === "int" && Number.isSafeInteger(number) ? number : exactFloat(number);
}
