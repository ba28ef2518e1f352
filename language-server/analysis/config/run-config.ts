/** Run config in any of its Python spellings: a dict, a `RunConfig`, or the names of YAML files. */
import { fieldsOf } from "../../../common/model/config/schema.ts";
import { emptyMapping, mergeValues, type ConfigValue } from "../../../common/model/config/value.ts";
import { allKnown, argumentOf, given, isWhole, itemsOf, stringOf } from "../evaluator/read.ts";
import type { Call, Instance, Value } from "../evaluator/values.ts";
import { isConfigClass } from "./annotations.ts";
import { classSchema } from "./class-schema.ts";
import { configValueOf, keyAt, mappingAt, mappingOf, unknownValue } from "./values.ts";

/** Reads a YAML file that is named as `config_from_files` would have it. */
export type ReadConfigFile = (path: string) => ConfigValue;

const sections = ["ops", "resources", "loggers", "execution"];

export function runConfigOf(value: Value, readFile: ReadConfigFile): ConfigValue {
  if (value.kind === "dict") return configValueOf(value);
  if (value.kind !== "call") return unknownValue;
  if (value.name === "dagster.RunConfig") return fromRunConfig(value);
  if (value.callee.kind === "member" && value.callee.name === "to_config_dict") {
    return runConfigOf(value.callee.of, readFile);
  }
  const files = configFilesOf(value);
  return files?.map(readFile).reduce(mergeValues, emptyMapping) ?? unknownValue;
}

export function configFilesOf(call: Call): string[] | undefined {
  if (call.name !== "dagster.config_from_files") return undefined;
  const list = given(call, "config_files", 0);
  const files = itemsOf(list).map(stringOf);
  return isWhole(list) && allKnown(files) ? files : undefined;
}

function fromRunConfig(call: Call): ConfigValue {
  const entries = sections.flatMap((name, position) => {
    const argument = argumentOf(call, name, position);
    if (!argument || argument.value.kind === "none") return [];
    return {
      key: keyAt(name, argument.nameAt ?? argument.at),
      value: withInstances(argument.value),
    };
  });
  return mappingAt(call, entries);
}

/** An instance may be at any depth, as for an op inside a graph. A dict may hold itself, too. */
function withInstances(value: Value, seen = new Map<Value, ConfigValue>()): ConfigValue {
  if (value.kind === "dict") {
    if (!seen.has(value)) {
      seen.set(value, unknownValue);
      seen.set(
        value,
        mappingOf(value, (item) => withInstances(item, seen)),
      );
    }
    return seen.get(value) ?? unknownValue;
  }
  return value.kind === "instance" && isConfigClass(value.class)
    ? fromInstance(value)
    : configValueOf(value);
}

/** Only its keys matter here, in case its class is not the op's. The constructor is checked apart. */
function fromInstance({ class: type, call }: Instance): ConfigValue {
  const schema = classSchema(type).type;
  if (!call || schema.kind !== "shape" || schema.open) return unknownValue;
  const entries = fieldsOf(schema).flatMap(({ name, required, default: fallback }) => {
    const argument = argumentOf(call, name);
    const isSent = argument?.value.kind !== "none" && (argument ?? required) !== false;
    if (!isSent && (fallback ?? null) === null) return [];
    return { key: keyAt(name, argument?.nameAt ?? call.at), value: unknownValue };
  });
  const config: ConfigValue = { kind: "mapping", entries, complete: !call.gap };
  return {
    kind: "mapping",
    entries: [{ key: keyAt("config", call.at), value: config }],
    complete: true,
  };
}
