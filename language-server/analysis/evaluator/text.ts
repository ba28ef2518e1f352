/** Turns values into text: `str`, `repr` and the three kinds of formatting. */
import type { Place } from "../syntax/source.ts";
import { invokeMethod } from "./calls.ts";
import type { Evaluator } from "./evaluator.ts";
import { limits } from "./limits.ts";
import { allKnown, entryOf, memberOf, numberOf, stringOf } from "./read.ts";
import { str, unknown, unknownFrom, type Instance, type Value } from "./values.ts";

export function newString(text: string, at: Place): Value {
  return text.length <= limits.size ? str(text, at) : unknown("the string is too long", at);
}

/** As `str(value)`. */
export function displayText(run: Evaluator, value: Value): string | undefined {
  if (value.kind === "str") return value.value;
  if (value.kind === "instance") return instanceText(run, value);
  return run.behaviourOf(value)?.text?.(value) ?? reprText(run, value);
}

export function reprText(run: Evaluator, value: Value): string | undefined {
  run.spend();
  switch (value.kind) {
    case "none":
      return "None";
    case "bool":
      return value.value ? "True" : "False";
    case "int":
      return String(value.value);
    case "float":
      return Number.isInteger(value.value) ? value.value.toFixed(1) : String(value.value);
    case "str":
      return /['\\\n]/.test(value.value) ? undefined : `'${value.value}'`;
    case "list": {
      const items = value.items.map((item) => reprText(run, item));
      return allKnown(items) && !value.gap ? `[${items.join(", ")}]` : undefined;
    }
    default:
      return undefined;
  }
}

function instanceText(run: Evaluator, value: Instance): string | undefined {
  const { form, name, externalBases } = value.class;
  if (memberOf(value.class, "__str__"))
    return stringOf(invokeMethod(run, value, "__str__", [], value.at));
  const inner = value.attributes.get("value");
  if (form !== "enum" || !inner) return undefined;
  if (externalBases.some((base) => /(Str|Int)Enum$/.test(base))) return displayText(run, inner);
  // How a member of `(str, Enum)` is formatted changed in Python 3.11.
  if (externalBases.some((base) => base.startsWith("builtins."))) return undefined;
  return `${name}.${stringOf(value.attributes.get("name")) ?? ""}`;
}

const formatPattern = /^(?:(.)?([<>^]))?(0)?(\d{1,3})?(?:\.(\d{1,2}))?([sdf])?$/;

/** As `format(value, format)`, after an f-string's `!r` or `!s`. */
export function formatValue(
  run: Evaluator,
  value: Value,
  format: string,
  conversion?: string,
): string | undefined {
  const plain =
    conversion === "r" || conversion === "a" ? reprText(run, value) : displayText(run, value);
  if (format === "" || plain === undefined) return plain;
  const match = formatPattern.exec(format);
  if (!match) return undefined;
  const [, fill, align, zero, width = "0", precision, type] = match;
  const number = conversion ? undefined : numberOf(value);
  if (precision && number !== undefined && type !== "f") return undefined;
  const text =
    type === "f"
      ? number?.toFixed(Number(precision ?? 6))
      : plain.slice(0, precision ? Number(precision) : undefined);
  if (text === undefined || (zero && text.startsWith("-"))) return undefined;
  const [size, padding] = [Number(width), fill ?? zero ?? " "];
  const side = align ?? (number === undefined ? "<" : ">");
  const left =
    side === "^" ? text.length + Math.floor((size - text.length) / 2) : side === ">" ? size : 0;
  return text.padStart(left, padding).padEnd(size, padding);
}

/** As `template % values`. */
export function formatPercent(run: Evaluator, template: string, values: Value, at: Place): Value {
  const queue = values.kind === "tuple" ? [...values.items] : [values];
  return fillTemplate(
    template,
    /%(?:\((\w+)\))?([\d.]*)(.)/g,
    at,
    ([, name, size = "", type = ""]) => {
      if (type === "%") return "%";
      const value = name === undefined ? queue.shift() : entryOf(values, name);
      const text =
        value &&
        (type === "r"
          ? reprText(run, value)
          : formatValue(run, value, (type === "s" && size ? ">" : "") + size + type));
      return text ?? unknownFrom(value, at);
    },
  );
}

/** Replaces each match with its text, unless one of them gives an unknown. */
export function fillTemplate(
  template: string,
  pattern: RegExp,
  at: Place,
  fill: (match: RegExpExecArray) => string | Value,
): Value {
  let [text, from] = ["", 0];
  for (const match of template.matchAll(pattern)) {
    const piece = fill(match);
    if (typeof piece !== "string") return piece;
    text += template.slice(from, match.index) + piece;
    from = match.index + match[0].length;
    if (text.length > limits.size) break;
  }
  return newString(text + template.slice(from), at);
}
