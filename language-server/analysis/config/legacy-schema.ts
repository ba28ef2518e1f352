/** The schema of a `config_schema` argument, in all its forms and shorthands. */
import { anyType, type ConfigField, type ConfigType } from "../../../common/model/config/schema.ts";
import { toJson } from "../../../common/model/config/value.ts";
import {
  allKnown,
  argumentOf,
  booleanOf,
  given,
  isWhole,
  itemsOf,
  namedEntries,
  stringOf,
} from "../evaluator/read.ts";
import type { Call, Dict, Value } from "../evaluator/values.ts";
import { spanOf, type Place } from "../syntax/source.ts";
import { isConfigClass, typeName } from "./annotations.ts";
import { blankSchema, classSchema, enumType, type ReadSchema } from "./class-schema.ts";
import { builtinScalars, canBeLeftOut, scalar, shape } from "./fields.ts";
import { defaultValueOf } from "./values.ts";

export function legacySchema(declared: Value): ReadSchema & { field: ConfigField } {
  const schema = blankSchema();
  const config = legacyField(schema, "config", declared, declared.at);
  return { ...schema, type: config.type, field: config };
}

function legacyField(schema: ReadSchema, name: string, declared: Value, at: Place): ConfigField {
  const span = spanOf(at);
  if (declared.kind !== "call" || declared.name !== "dagster.Field") {
    const type = legacyType(schema, declared);
    return { name, type, required: isRequiredByType(declared, type), span };
  }
  const written = given(declared, "config", 0);
  const type = legacyType(schema, written);
  const fallback = argumentOf(declared, "default_value", 1)?.value;
  const value = fallback && defaultValueOf(fallback);
  const isRequired = given(declared, "is_required", 2);
  const implied = isRequiredByType(written, type);
  const built: ConfigField = {
    name,
    type,
    required: !value && !declared.gap && (isRequired ? booleanOf(isRequired) === true : implied),
    default: value && toJson(value),
    description: stringOf(given(declared, "description", 3)),
    span,
  };
  if (value) schema.defaults.push({ field: built, value });
  return built;
}

/** A type that could not be read is `any` too, but only the real `Any` is sure to be required. */
function isRequiredByType(written: Value | undefined, type: ConfigType): boolean {
  return /^(dagster|typing)\.Any$/.test(typeName(written) ?? "") || !canBeLeftOut(type);
}

const namedTypes: Record<string, ConfigType | undefined> = {
  "dagster.StringSource": scalar("string", true),
  "dagster.IntSource": scalar("int", true),
  "dagster.BoolSource": scalar("bool", true),
  "builtins.dict": shape([], true),
  "builtins.list": { kind: "list", of: anyType },
};

function legacyType(schema: ReadSchema, declared: Value | undefined): ConfigType {
  switch (declared?.kind) {
    case "external": {
      const kind = builtinScalars[declared.name];
      return kind ? scalar(kind) : (namedTypes[declared.name] ?? anyType);
    }
    case "list": {
      const [item, ...others] = declared.items;
      return { kind: "list", of: others.length > 0 ? anyType : legacyType(schema, item) };
    }
    case "dict":
      return dictType(schema, declared);
    case "call":
      return declared.gap ? anyType : calledType(schema, declared);
    case "generic":
      // The types of the `typing` module are for `Config` classes only.
      if (/^(typing|builtins)\./.test(typeName(declared) ?? ""))
        schema.unsupported.push(declared.at);
      return anyType;
    default:
      return anyType;
  }
}

function dictType(schema: ReadSchema, dict: Dict): ConfigType {
  const [first, ...others] = dict.entries.values();
  if (first && others.length === 0 && first.key.kind === "external") {
    return mapType(schema, first.key, first.value);
  }
  return hasKnownNames(dict) ? shape(legacyFields(schema, dict)) : anyType;
}

function calledType(schema: ReadSchema, call: Call): ConfigType {
  const fields = given(call, "fields", 0);
  const isReadable = hasKnownNames(fields) && !given(call, "field_aliases");
  switch (call.name) {
    case "dagster.Shape":
      return isReadable ? shape(legacyFields(schema, fields)) : anyType;
    case "dagster.Permissive":
      return shape(legacyFields(schema, fields), true);
    case "dagster.Selector":
      return isReadable ? { kind: "selector", fields: legacyFields(schema, fields) } : anyType;
    case "dagster.Array":
      return { kind: "list", of: legacyType(schema, given(call, "inner_type", 0)) };
    case "dagster.Noneable":
      return { kind: "nullable", of: legacyType(schema, given(call, "inner_type", 0)) };
    case "dagster.Map":
      return mapType(schema, given(call, "key_type", 0), given(call, "inner_type", 1));
    case "dagster.ScalarUnion": {
      const kind = builtinScalars[typeName(given(call, "scalar_type", 0)) ?? ""];
      const otherwise = legacyType(schema, given(call, "non_scalar_schema", 1));
      return kind ? { kind: "scalar-or", scalar: kind, otherwise } : anyType;
    }
    case "dagster.Enum":
      return listedEnum(call);
    case "dagster.Enum.from_python_enum": {
      const type = given(call, "enum", 0);
      return type?.kind === "class" ? enumType(type) : anyType;
    }
    default:
      return convertedClass(call);
  }
}

/** `MyConfig.to_config_schema()` and `MyConfig.to_fields_dict()`. */
function convertedClass({ callee }: Call): ConfigType {
  if (callee.kind !== "member" || !/^to_(config_schema|fields_dict)$/.test(callee.name))
    return anyType;
  return isConfigClass(callee.of) ? classSchema(callee.of).type : anyType;
}

function listedEnum(call: Call): ConfigType {
  const members = given(call, "enum_values", 1);
  const values = itemsOf(members).map((member) =>
    member.kind === "call" ? stringOf(given(member, "config_value", 0)) : undefined,
  );
  if (!isWhole(members) || !allKnown(values)) return anyType;
  return { kind: "enum", name: stringOf(given(call, "name", 0)) ?? "Enum", values };
}

function mapType(
  schema: ReadSchema,
  keyType: Value | undefined,
  item: Value | undefined,
): ConfigType {
  const key = builtinScalars[typeName(keyType) ?? ""];
  return key ? { kind: "map", key, of: legacyType(schema, item) } : anyType;
}

function hasKnownNames(fields: Value | undefined): boolean {
  return (
    fields?.kind === "dict" && !fields.gap && namedEntries(fields).length === fields.entries.size
  );
}

function legacyFields(schema: ReadSchema, fields: Value | undefined): ConfigField[] {
  return namedEntries(fields).map(({ name, key, value }) =>
    legacyField(schema, name, value, key.at),
  );
}
