/**
 * A constructor's arguments, converted as Pydantic converts them before it checks them. What comes
 * out is ordinary config, so the one validator can judge it.
 */
import { fieldNamed, type ConfigType, type Scalar } from "../../../common/model/config/schema.ts";
import type { ConfigValue } from "../../../common/model/config/value.ts";
import { namedEntries } from "../evaluator/read.ts";
import { isSequence, type Call, type Dict, type Value } from "../evaluator/values.ts";
import { spanOf } from "../syntax/source.ts";
import { configValueOf, keyAt, mappingAt, mappingOf, unknownValue } from "./values.ts";

export function constructorConfig(type: ConfigType, call: Call): ConfigValue {
  const entries = call.args.flatMap(({ name, nameAt, at, value }) => {
    if (name === undefined) return [];
    const wanted = fieldNamed(type, name)?.type;
    return {
      key: keyAt(name, nameAt ?? at),
      value: wanted ? converted(wanted, value) : unknownValue,
    };
  });
  return mappingAt(call, entries);
}

function converted(type: ConfigType, value: Value): ConfigValue {
  if (type.kind === "nullable" && value.kind !== "none") return converted(type.of, value);
  if (value.kind === "call")
    return type.kind === "scalar" ? variableFor(type.scalar, value) : unknownValue;
  if (value.kind === "instance") return unknownValue;

  if (type.kind === "list" && isSequence(value)) {
    const items = value.items.map((item) => converted(type.of, item));
    return { kind: "list", items, complete: !value.gap, span: spanOf(value.at) };
  }
  if (value.kind === "dict") {
    if (type.kind === "map" && type.key === "string")
      return mappingOf(value, (item) => converted(type.of, item));
    if (type.kind === "shape") return nestedConfig(type, value);
    if (type.kind === "map" || type.kind === "selector") return unknownValue;
    return { kind: "foreign", description: "a dict", span: spanOf(value.at) };
  }

  const plain = configValueOf(value);
  if (type.kind === "enum" && type.byValue) {
    const isValue =
      plain.kind === "string" ? new Map(type.byValue).has(plain.value) : plain.kind !== "null";
    return isValue || type.byValue.length < type.values.length ? unknownValue : plain;
  }
  return type.kind === "scalar"
    ? { ...convertedScalar(type.scalar, plain), span: plain.span }
    : plain;
}

/** Pydantic drops a nested dict's unknown keys, and only fields with constraints are its alone to judge. */
function nestedConfig(type: ConfigType, dict: Dict): ConfigValue {
  const entries = (dict.gap ? [] : namedEntries(dict)).flatMap(({ name, key, value }) => {
    const field = fieldNamed(type, name);
    return field?.constraints
      ? { key: keyAt(name, key.at), value: converted(field.type, value) }
      : [];
  });
  return { kind: "mapping", entries, complete: false, span: spanOf(dict.at) };
}

const truthWords = /^(0|1|on|off|t|f|true|false|y|n|yes|no)$/i;

function convertedScalar(scalar: Scalar, value: ConfigValue): ConfigValue {
  if (scalar === "string" || !("value" in value) || value.kind === "null") return value;
  if (scalar === "bool") return truthWords.test(String(value.value)) ? unknownValue : value;

  const text = String(value.value).trim().replaceAll("_", "");
  if (scalar === "float" && /^[-+]?(inf|infinity|nan)$/i.test(text)) return unknownValue;
  const isNumeric = value.kind !== "string" || /^[-+]?[\d.][\d.e+-]*$/i.test(text);
  const number = value.kind === "bool" ? Number(value.value) : Number(text);
  const fits = isNumeric && (scalar === "int" ? Number.isInteger(number) : !Number.isNaN(number));
  return fits ? { kind: scalar, value: number } : value;
}

/** To Pydantic, an `EnvVar` is the variable's name, and an `EnvVar.int` is zero. */
function variableFor(scalar: Scalar, { name, at }: Call): ConfigValue {
  const refused = (description: string, advice: string): ConfigValue => ({
    kind: "foreign",
    description,
    advice,
    span: spanOf(at),
  });
  if (name === "dagster.EnvVar" && scalar !== "string") {
    const advice =
      scalar === "int"
        ? "Use `EnvVar.int(...)`."
        : "Make the field a `str`, and convert it where it is used.";
    return refused("an `EnvVar`, which stands for a string", advice);
  }
  if (name === "dagster.EnvVar.int" && scalar === "string")
    return refused("an `EnvVar.int`", "Use `EnvVar(...)`.");
  return unknownValue;
}
