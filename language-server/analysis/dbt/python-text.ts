/** Values of a YAML file as Python prints them, which is how they get into dbt's names. */
import type { Str, Value } from "../evaluator/values.ts";
import { unread } from "../jinja/engine.ts";
import { textOf } from "../syntax/source.ts";

/** As `str`, up to the kind of quotes and brackets, which no name keeps. */
export function pythonText(value: Value): string {
  switch (value.kind) {
    case "str":
      if (!isTime(value)) return value.value;
      return plainTime.test(value.value) ? value.value.replace(/t/i, " ") : unread;
    case "none":
      return "None";
    case "bool":
      return value.value ? "True" : "False";
    case "int":
      return Number.isSafeInteger(value.value)
        ? String(value.value)
        : textOf(value.at).replace(/[+_]/g, "");
    case "float":
      return floatText(value.value);
    case "list":
      return `[${value.items.map(quoted).join(", ")}]`;
    case "dict":
      return `[${[...value.entries.values()]
        .flatMap((each) => [each.key, each.value])
        .map(quoted)
        .join(", ")}]`;
    default:
      return unread;
  }
}

/** PyYAML makes an object of it, unless it is in quotes. */
const isTime = ({ value, at }: Str): boolean =>
  /^\d{4}-\d\d-\d\d($|[Tt ]+\d+:\d\d:\d\d)/.test(value) && textOf(at) === value;

const plainTime = /^[\d-]{10}([Tt ][\d:]{8})?$/;

function quoted(value: Value): string {
  if (value.kind !== "str") return pythonText(value);
  if (!isTime(value)) return JSON.stringify(value.value);
  const parts = value.value.split("-").map(Number);
  return parts.some(Number.isNaN) ? unread : `datetime.date(${parts.join(", ")})`;
}

function floatText(value: number): string {
  if (!Number.isFinite(value)) return String(value).toLowerCase().replace("inity", "");
  const size = Math.abs(value);
  if (size >= 1e16 || (size > 0 && size < 1e-4))
    return value.toExponential().replace(/(?<=e[-+])\d$/, "0$&");
  return Number.isInteger(value) ? value.toFixed(1) : String(value);
}
