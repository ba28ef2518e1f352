/** Evaluated Python values as config values. */
import type { ConfigEntry, ConfigValue } from "../../../common/model/config/value.ts";
import { given, stringOf, unwrapped } from "../evaluator/read.ts";
import type { Call, Dict, Value } from "../evaluator/values.ts";
import { encloses, spanOf, type Place } from "../syntax/source.ts";
import type { Expression } from "../syntax/tree.ts";
import { isConfigClass } from "./annotations.ts";

export const unknownValue: ConfigValue = { kind: "unknown" };

// Far beyond real config. They end lists that hold themselves, or hold each other many times over.
const maxDepth = 24;
const maxValues = 200_000;

export function configValueOf(
  written: Value,
  within: Value[] = [],
  seen = { count: 0 },
): ConfigValue {
  const value = unwrapped(written);
  if (within.length > maxDepth || within.includes(value) || seen.count++ > maxValues) {
    return unknownValue;
  }
  const inner = (item: Value): ConfigValue => configValueOf(item, [...within, value], seen);
  const span = spanOf(written.at);
  const foreign = (description: string, advice?: string): ConfigValue => ({
    kind: "foreign",
    description,
    advice,
    span,
  });

  switch (value.kind) {
    case "none":
      // Any other None is a guess, such as that a variable will be unset when Dagster runs.
      return syntaxAt(value.at) === "none" ? { kind: "null", value: null, span } : unknownValue;
    case "str":
      // A member of a `str` enum is spelled out elsewhere, and may be meant for an enum field.
      return value === written ? { kind: "string", value: value.value, span } : unknownValue;
    case "bool":
      return { kind: "bool", value: value.value, span };
    case "int":
    case "float":
      return { kind: value.kind, value: value.value, span };
    case "list": {
      const items = value.items.map(inner);
      return { kind: "list", items, complete: !value.gap, span };
    }
    case "dict":
      return mappingOf(value, inner);
    case "tuple":
    case "set":
      return foreign(`a ${value.kind}`);
    case "path":
      return foreign("a `Path`", "Wrap it in `str(...)`.");
    case "instance":
      if (value.class.form === "enum")
        return { ...foreign("an enum member", "Give its `.name`."), span: undefined };
      if (!isConfigClass(value.class)) return unknownValue;
      return foreign(
        `a \`${value.class.name}\``,
        "An instance goes directly under its op in a `RunConfig`.",
      );
    case "call": {
      if (value.name !== "dagster.EnvVar") return unknownValue;
      const name = stringOf(given(value, "name", 0)) ?? "NAME";
      return foreign("an `EnvVar`", `In a dict, write \`{"env": "${name}"}\`.`);
    }
    default:
      return unknownValue;
  }
}

/** As a default, an `EnvVar`, an enum member or an instance is converted by Dagster. */
export function defaultValueOf(value: Value): ConfigValue {
  if (value.kind === "instance" && value.class.form === "enum") {
    const name = stringOf(value.attributes.get("name"));
    return name === undefined ? unknownValue : { kind: "string", value: name };
  }
  return value.kind === "call" || value.kind === "instance" ? unknownValue : configValueOf(value);
}

export function mappingOf(dict: Dict, convert: (item: Value) => ConfigValue): ConfigValue {
  const entries = [...dict.entries.values()].map(({ key, value }) => ({
    key: configValueOf(key),
    value: mayBeReplaced(dict, key) ? unknownValue : convert(value),
  }));
  const complete = !dict.gap && entries.every(({ key }) => key.kind !== "unknown");
  return { kind: "mapping", entries, complete, span: spanOf(dict.at) };
}

/** What is unknown about a dict may override any entry but those written after its last spread. */
function mayBeReplaced({ gap, at }: Dict, key: Value): boolean {
  if (!gap) return false;
  const node = at as Expression;
  const spread = node.kind === "dict" ? node.entries.findLast((entry) => !entry.key) : undefined;
  return !spread || !encloses(at, key.at) || key.at.start < spread.value.end;
}

export function keyAt(name: string, at: Place): ConfigValue {
  return { kind: "string", value: name, span: spanOf(at) };
}

export function mappingAt(call: Call, entries: ConfigEntry[]): ConfigValue {
  return { kind: "mapping", entries, complete: !call.gap, span: spanOf(call.at) };
}

/** The kind of expression that made a value, which tells a literal from a result. */
export function syntaxAt(at: Place): unknown {
  return "kind" in at ? at.kind : undefined;
}
