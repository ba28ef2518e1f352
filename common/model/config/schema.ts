/** One model for `Config` classes, `config_schema`, resources and inputs. */
import type { Json } from "../json.ts";
import type { Span } from "../span.ts";

export type Scalar = "string" | "int" | "float" | "bool";

export type ConfigType =
  /** Accepts everything. Also stands for a type that could not be read. */
  | { kind: "any" }
  /** With `fromEnv`, `{env: NAME}` may stand in for the value. */
  | { kind: "scalar"; scalar: Scalar; fromEnv: boolean }
  | { kind: "enum"; name: string; values: string[] }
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
