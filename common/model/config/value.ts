/** A config value as it was written: in Python, in YAML or as JSON, and perhaps known only in part. */
import { isFloatText, wrappedNumber } from "../exact-numbers.ts";
import type { Json } from "../json.ts";
import type { Span } from "../span.ts";

export type ScalarValue =
  | { kind: "null"; value: null }
  | { kind: "string"; value: string }
  /** `digits` is there if `value` had to be rounded. */
  | { kind: "int" | "float"; value: number; digits?: string }
  | { kind: "bool"; value: boolean };

export type ConfigValue = {
  span?: Span;
  /** The text of an unquoted YAML scalar, which may not mean what it seems to. */
  unquoted?: string;
} & (
  | ScalarValue
  | { kind: "list"; items: ConfigValue[]; complete: boolean }
  /** A mapping that is not `complete` may have further entries. */
  | { kind: "mapping"; entries: ConfigEntry[]; complete: boolean }
  /** A Python object that only `any` accepts, such as a tuple. `advice` is a sentence. */
  | { kind: "foreign"; description: string; advice?: string }
  | { kind: "unknown" }
);

export type Mapping = ConfigValue & { kind: "mapping" };

export interface ConfigEntry {
  key: ConfigValue;
  value: ConfigValue;
}

export const emptyMapping: Mapping = { kind: "mapping", entries: [], complete: true };

/** A key as a step of a path. */
export function keyName(key: ConfigValue): string {
  if (key.kind === "int" && key.digits) return key.digits;
  return "value" in key ? String(key.value) : "…";
}

export function entryNamed(value: ConfigValue, name: string): ConfigEntry | undefined {
  if (value.kind !== "mapping") return undefined;
  return value.entries.find(({ key }) => key.kind === "string" && key.value === name);
}

export function fromJson(json: Json): ConfigValue {
  if (json === null) return { kind: "null", value: null };
  if (typeof json === "string") return { kind: "string", value: json };
  if (typeof json === "boolean") return { kind: "bool", value: json };
  if (typeof json === "number") {
    return { kind: Number.isInteger(json) ? "int" : "float", value: json };
  }
  const exact = wrappedNumber(json);
  if (exact && isFloatText(exact)) return { kind: "float", value: Number(exact) };
  if (exact) return { kind: "int", value: Number(exact), digits: exact };
  if (Array.isArray(json)) return { kind: "list", items: json.map(fromJson), complete: true };
  const entries = Object.entries(json).map(([key, value]) => ({
    key: fromJson(key),
    value: fromJson(value),
  }));
  return { kind: "mapping", entries, complete: true };
}

/** Undefined when some part is not known, or is not data. */
export function toJson(
  value: ConfigValue,
  scalar: (scalar: ScalarValue) => Json | undefined = (plain) => plain.value,
): Json | undefined {
  if ("value" in value) return scalar(value);
  if (!("complete" in value) || !value.complete) return undefined;
  if (value.kind === "list") {
    const items = value.items.map((item) => toJson(item, scalar));
    return items.every((item) => item !== undefined) ? items : undefined;
  }
  const entries: [string, Json][] = [];
  for (const entry of value.entries) {
    const json = toJson(entry.value, scalar);
    if (json === undefined) return undefined;
    entries.push([keyName(entry.key), json]);
  }
  return Object.fromEntries(entries);
}

/** Lays `upper` over `lower` at every depth, as Dagster does with several config files. */
export function mergeValues(lower: ConfigValue, upper: ConfigValue): ConfigValue {
  if (upper.kind !== "mapping") return upper;
  if (lower.kind === "unknown") {
    const entries = upper.entries.map(({ key, value }) => ({
      key,
      value: mergeValues(lower, value),
    }));
    return { ...upper, entries, complete: false };
  }
  if (lower.kind !== "mapping") return upper;
  const entries = new Map(lower.entries.map((entry) => [keyName(entry.key), entry]));
  for (const { key, value } of upper.entries) {
    const below = entries.get(keyName(key));
    entries.set(keyName(key), { key, value: below ? mergeValues(below.value, value) : value });
  }
  return { ...upper, entries: [...entries.values()], complete: lower.complete && upper.complete };
}
