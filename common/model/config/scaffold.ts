/** Fills in what a config must have, with placeholders of the right type. */
import { isMapping } from "../exact-numbers.ts";
import type { Json, JsonObject } from "../json.ts";
import { fieldNamed, type ConfigField, type ConfigType, type Scalar } from "./schema.ts";

const scalarPlaceholders: Record<Scalar, Json> = { string: "", int: 0, float: 0, bool: false };

/** `value` with every missing required field added. Nothing that it has is changed. */
export function scaffoldConfig(type: ConfigType, value?: Json): Json {
  if (value === undefined || (value === null && type.kind === "shape")) return placeholder(type);
  if (value === null) return value;
  if (type.kind === "nullable") return scaffoldConfig(type.of, value);
  if (Array.isArray(value)) {
    return type.kind === "list" ? value.map((item) => scaffoldConfig(type.of, item)) : value;
  }
  if (!isMapping(value)) return value;
  const given = Object.entries(value).map(([name, item]): [string, Json] => {
    const inner = type.kind === "map" ? type.of : fieldNamed(type, name)?.type;
    return [name, inner ? scaffoldConfig(inner, item) : item];
  });
  const fields = type.kind === "shape" ? type.fields : [];
  const missing = fields.filter(({ name, required }) => required && !Object.hasOwn(value, name));
  return { ...Object.fromEntries(given), ...scaffoldFields(missing) };
}

export function scaffoldFields(fields: ConfigField[]): JsonObject {
  return Object.fromEntries(fields.map((field) => [field.name, fieldPlaceholder(field)]));
}

/** A number starts within its limits, so that the scaffold does not fail in mid-run. */
function fieldPlaceholder({ type, constraints = {} }: ConfigField): Json {
  const value = placeholder(type);
  if (typeof value !== "number") return value;
  const { gt = -Infinity, ge = -Infinity, lt = Infinity, le = Infinity } = constraints;
  const candidates = [value, ge, gt + 1, le, lt - 1, (gt + lt) / 2];
  const fits = (n: number): boolean => n > gt && n >= ge && n < lt && n <= le;
  return candidates.find(fits) ?? value;
}

function placeholder(type: ConfigType): Json {
  switch (type.kind) {
    case "any":
    case "nullable":
      return null;
    case "scalar":
    case "scalar-or":
      return scalarPlaceholders[type.scalar];
    case "enum":
      return type.values[0] ?? "";
    case "list":
      return [];
    case "map":
      return {};
    case "shape":
      return scaffoldFields(type.fields.filter(({ required }) => required));
    case "selector":
      return scaffoldFields(type.fields.slice(0, 1));
  }
}

/** The values that someone has to supply when all of `fields` are missing. */
export function requiredLeaves(fields: ConfigField[]): { path: string[]; field: ConfigField }[] {
  return fields.flatMap((field) => {
    const inner = field.type.kind === "shape" ? field.type.fields : [];
    const leaves = requiredLeaves(inner.filter(({ required }) => required));
    if (leaves.length === 0) return [{ path: [field.name], field }];
    return leaves.map((leaf) => ({ ...leaf, path: [field.name, ...leaf.path] }));
  });
}
