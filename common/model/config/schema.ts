/** One model for `Config` classes, `config_schema`, resources and inputs. */
import { cachedBy } from "../../collections.ts";
import type { Json } from "../json.ts";
import type { Span } from "../span.ts";

export type Scalar = "string" | "int" | "float" | "bool";

export type ConfigType =
  /** Accepts everything. Also stands for a type that could not be read. */
  | { kind: "any" }
  /** With `fromEnv`, `{env: NAME}` may stand in for the value. */
  | { kind: "scalar"; scalar: Scalar; fromEnv: boolean }
  /** Config gives a Python enum's member by its name. `byValue` leads from its value to that. */
  | { kind: "enum"; name: string; values: string[]; byValue?: [value: string, name: string][] }
  | { kind: "nullable"; of: ConfigType }
  | { kind: "list"; of: ConfigType }
  | { kind: "map"; key: Scalar; of: ConfigType }
  /** An `open` shape accepts keys that it does not list. */
  | { kind: "shape"; fields: ConfigField[]; open: boolean }
  /** Exactly one of the fields. */
  | { kind: "selector"; fields: ConfigField[] }
  /** A bare scalar, or else the longer form. */
  | { kind: "scalar-or"; scalar: Scalar; otherwise: ConfigType };

export interface ConfigField {
  name: string;
  type: ConfigType;
  required: boolean;
  default?: Json;
  description?: string;
  constraints?: Constraints;
  /** The attribute behind an alias. Run config may not use it, but people try. */
  attribute?: string;
  span?: Span;
}

/** Pydantic's limits. Dagster accepts a value that breaks them, and then fails in mid-run. */
export interface Constraints {
  gt?: number;
  ge?: number;
  lt?: number;
  le?: number;
  multipleOf?: number;
  minLength?: number;
  maxLength?: number;
  pattern?: string;
  /** Dagster lets a field with a default be null, though its annotation may not. */
  notNull?: boolean;
}

export const anyType: ConfigType = { kind: "any" };

/** The named fields that a mapping of this type may hold. */
export function fieldsOf(type: ConfigType): ConfigField[] {
  switch (type.kind) {
    case "shape":
    case "selector":
      return type.fields;
    case "nullable":
      return fieldsOf(type.of);
    case "scalar-or":
      return fieldsOf(type.otherwise);
    default:
      return [];
  }
}

// A job's `ops` may have thousands of fields, and each key of a config is looked up in them.
const byName = cachedBy(
  (fields: ConfigField[]) => new Map(fields.map((each) => [each.name, each])),
);

export function fieldNamed(type: ConfigType, name: string): ConfigField | undefined {
  return byName(fieldsOf(type)).get(name);
}

/** The type found by following `path`, in which any step leads into a list's or a map's items. */
export function typeAt(type: ConfigType, path: readonly string[]): ConfigType | undefined {
  const [step, ...rest] = path;
  if (step === undefined) return type;
  if (type.kind === "nullable") return typeAt(type.of, path);
  if (type.kind === "scalar-or") return typeAt(type.otherwise, path);
  const inner =
    type.kind === "list" || type.kind === "map" ? type.of : fieldNamed(type, step)?.type;
  return inner && typeAt(inner, rest);
}

export function fieldAt(type: ConfigType, path: readonly string[]): ConfigField | undefined {
  const name = path.at(-1);
  const parent = typeAt(type, path.slice(0, -1));
  return parent && name !== undefined ? fieldNamed(parent, name) : undefined;
}

/** The type that a value really has to have, where Dagster alone would take null too. */
export function acceptedType({ type, constraints }: ConfigField): ConfigType {
  return constraints?.notNull && type.kind === "nullable" ? type.of : type;
}
