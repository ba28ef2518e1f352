/** Builds config types and fields the way Dagster's `Field`, `Shape` and `Selector` do. */
import { anyType, fieldsOf } from "../../../common/model/config/schema.ts";
import type { ConfigField, ConfigType, Scalar } from "../../../common/model/config/schema.ts";

export type Shape = ConfigType & { kind: "shape" };

export const scalar = (scalar: Scalar, fromEnv = false): ConfigType => ({
  kind: "scalar",
  scalar,
  fromEnv,
});
export const shape = (fields: ConfigField[], open = false): Shape => ({
  kind: "shape",
  fields,
  open,
});

export const builtinScalars: Record<string, Scalar | undefined> = {
  "builtins.str": "string",
  "builtins.int": "int",
  "builtins.float": "float",
  "builtins.bool": "bool",
  "dagster.String": "string",
  "dagster.Int": "int",
  "dagster.Float": "float",
  "dagster.Bool": "bool",
};

/** Required unless leaving it out has an obvious meaning, as for a shape of optional fields. */
export function field(name: string, type: ConfigType, more?: Partial<ConfigField>): ConfigField {
  return { name, type, required: !canBeLeftOut(type), ...more };
}

/** For what may be there, but cannot be read. */
export function anyField(name: string, description?: string): ConfigField {
  return { name, type: anyType, required: false, description };
}

export function optional(field: ConfigField): ConfigField {
  return field.required ? { ...field, required: false } : field;
}

export function canBeLeftOut(type: ConfigType): boolean {
  // `any` also stands for what could not be read, which may have a default.
  if (type.kind === "nullable" || type.kind === "any") return true;
  const hasNoChoice =
    type.kind === "shape" || (type.kind === "selector" && type.fields.length === 1);
  return hasNoChoice && fieldsOf(type).every(({ required }) => !required);
}
