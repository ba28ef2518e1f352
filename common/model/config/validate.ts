/** The one validator: Dagster's rules for config, and then Pydantic's limits. Unknown parts pass. */
import type { Json } from "../json.ts";
import { adviseOnKey, adviseOnValue, type Advice } from "./advice.ts";
import { brokenConstraint } from "./constraints.ts";
import {
  describeConstraints,
  describeType,
  describeValue,
  listFields,
  listNames,
} from "./describe.ts";
import { requiredLeaves } from "./scaffold.ts";
import { acceptedType, fieldNamed } from "./schema.ts";
import type { ConfigField, ConfigType, Scalar } from "./schema.ts";
import { emptyMapping, fromJson, keyName, type ConfigValue, type Mapping } from "./value.ts";

export interface ConfigError {
  /** The keys that lead to the value, or to where it should be. */
  path: string[];
  message: string;
  missing: boolean;
}

/** A value, with the way to it. */
export interface ConfigPlace {
  path: string[];
  value: ConfigValue;
  /** The key that holds the value. The root and a list's items have none. */
  key?: ConfigValue;
}

export type ConfigFinding = ConfigPlace & { message: string } & (
    | { kind: "unknown-field"; replacement?: ConfigValue; meant?: ConfigField }
    | { kind: "wrong-key" | "wrong-value"; replacement?: ConfigValue }
    | { kind: "wrong-choice" | "broken-constraint" }
    /** The place is that of the mapping which lacks them. */
    | { kind: "missing-fields"; fields: ConfigField[] }
  );

export function validateConfig(type: ConfigType, value: Json): ConfigError[] {
  return asErrors(checkConfig(type, fromJson(value)));
}

/** Gives each missing value an error of its own, so that a form can mark its control. */
export function asErrors(findings: ConfigFinding[]): ConfigError[] {
  return findings.flatMap((finding): ConfigError[] => {
    if (finding.kind !== "missing-fields") {
      return [{ path: finding.path, message: finding.message, missing: false }];
    }
    return requiredLeaves(finding.fields).map(({ path, field }) => ({
      path: [...finding.path, ...path],
      message: `\`${field.name}\` is required. It must be ${describeType(field.type)}.`,
      missing: true,
    }));
  });
}

export function checkConfig(type: ConfigType, value: ConfigValue): ConfigFinding[] {
  return check(type, { path: [], value });
}

function check(type: ConfigType, place: ConfigPlace): ConfigFinding[] {
  const { value } = place;
  if (value.kind === "unknown") return [];
  switch (type.kind) {
    case "any":
      return [];
    case "nullable":
      return value.kind === "null" ? [] : check(type.of, place);
    case "scalar":
      if (type.fromEnv && value.kind === "mapping" && mayNameVariable(value)) {
        return check(envSelector, place);
      }
      return fitsScalar(type.scalar, value) ? [] : [wrongValue(type, place)];
    case "scalar-or":
      if (value.kind === "mapping" || value.kind === "list") return check(type.otherwise, place);
      if (type.otherwise.kind === "scalar" && fitsScalar(type.otherwise.scalar, value)) return [];
      return fitsScalar(type.scalar, value) ? [] : [wrongValue(type, place)];
    case "enum":
      if (value.kind === "string" && type.values.includes(value.value)) return [];
      return [wrongValue(type, place)];
    case "list":
      if (value.kind !== "list") return [wrongValue(type, place)];
      return value.items.flatMap((item, index) =>
        check(type.of, { path: [...place.path, String(index)], value: item }),
      );
    case "map":
      if (value.kind !== "mapping") return [wrongValue(type, place)];
      return entriesOf(place, value).flatMap((entry) => [
        ...checkMapKey(type.key, entry),
        ...check(type.of, entry),
      ]);
    case "shape":
      if (value.kind === "mapping") return checkShape(type, place, value);
      // A YAML key with nothing under it is null, and what it lacks says more than that.
      if (value.kind === "null" && type.fields.some(({ required }) => required)) {
        return checkShape(type, place, emptyMapping);
      }
      return [wrongValue(type, place)];
    case "selector":
      return value.kind === "mapping" ? checkChoice(type, place, value) : [wrongValue(type, place)];
  }
}

const envSelector: ConfigType = {
  kind: "selector",
  fields: [
    { name: "env", type: { kind: "scalar", scalar: "string", fromEnv: false }, required: true },
  ],
};

function mayNameVariable(mapping: Mapping): boolean {
  return mapping.entries.length === 1 || !mapping.complete;
}

function fitsScalar(scalar: Scalar, { kind }: ConfigValue): boolean {
  // To Python a bool is an int, and Dagster rules that out for `int` alone.
  return kind === scalar || (scalar === "float" && (kind === "int" || kind === "bool"));
}

type Entry = Required<ConfigPlace>;

function entriesOf({ path }: ConfigPlace, mapping: Mapping): Entry[] {
  return mapping.entries.map((entry) => ({ ...entry, path: [...path, keyName(entry.key)] }));
}

function checkMapKey(scalar: Scalar, entry: Entry): ConfigFinding[] {
  if (entry.key.kind === "unknown" || fitsScalar(scalar, entry.key)) return [];
  const type: ConfigType = { kind: "scalar", scalar, fromEnv: false };
  const { text, replacement } = adviseOnValue(type, entry.key);
  const owner = subject(entry.path.slice(0, -1));
  const fault = `A key of ${owner} must be ${describeType(type)}, not ${describeValue(entry.key)}.`;
  return [{ ...entry, kind: "wrong-key", message: sentences(fault, text), replacement }];
}

// Advice searches all of a shape's fields, and config for the wrong job may have thousands of strays.
const maxAdvisedKeys = 20;

function checkShape(
  type: ConfigType & { kind: "shape" },
  place: ConfigPlace,
  mapping: Mapping,
): ConfigFinding[] {
  const entries = entriesOf(place, mapping);
  const given = new Set(entries.map(({ key }) => keyName(key)));
  let unused = type.fields.filter(({ name }) => !given.has(name));

  let strays = 0;
  const findings = entries.flatMap((entry) => {
    const field = fieldFor(type, entry);
    if (field) return checkField(field, entry);
    if (type.open || entry.key.kind === "unknown") return [];
    const finding = unknownField(type, strays++ < maxAdvisedKeys ? unused : undefined, entry);
    if (finding.meant) unused = unused.filter((other) => other !== finding.meant);
    return [finding];
  });

  const fields = unused.filter(({ required }) => required);
  if (fields.length === 0 || !mapping.complete) return findings;
  const names = requiredLeaves(fields).map(({ path }) => path.join("."));
  const message = `${subject(place.path, "The config")} lacks the required ${listNames(names, "and")}.`;
  return [{ ...place, kind: "missing-fields", fields, message }, ...findings];
}

function checkChoice(
  type: ConfigType & { kind: "selector" },
  place: ConfigPlace,
  mapping: Mapping,
): ConfigFinding[] {
  const [entry, ...others] = entriesOf(place, mapping);
  if (!mapping.complete && others.length === 0) return [];
  if (!entry && type.fields.length === 1 && !type.fields[0]?.required) return [];
  if (!entry || others.length > 0) return [wrongChoice(type, place, mapping)];

  const field = fieldFor(type, entry);
  if (!field) return [unknownField(type, type.fields, entry)];
  const hasFields = field.type.kind === "shape" || field.type.kind === "selector";
  const isBare = hasFields && entry.value.kind === "null";
  return checkField(field, isBare ? { ...entry, value: emptyMapping } : entry);
}

function wrongChoice(
  type: ConfigType & { kind: "selector" },
  place: ConfigPlace,
  { entries }: Mapping,
): ConfigFinding {
  const fault = `${subject(place.path, "The config")} takes exactly one of ${listFields(type, "or")}.`;
  const tag = entries.find(({ value }) => value.kind === "string" && fieldNamed(type, value.value));
  const advice = tag
    ? `Leave out \`${keyName(tag.key)}\`, and put the other fields under \`${keyName(tag.value)}\`.`
    : "";
  return { ...place, kind: "wrong-choice", message: sentences(fault, advice) };
}

function fieldFor(type: ConfigType, { key }: Entry): ConfigField | undefined {
  return key.kind === "string" ? fieldNamed(type, key.value) : undefined;
}

function checkField(field: ConfigField, place: ConfigPlace): ConfigFinding[] {
  const { type, constraints } = field;
  const { value } = place;
  const findings = check(acceptedType(field), place);
  if (findings.length > 0 || !constraints) return findings;

  // Pydantic sees neither a value that equals the default, nor the name of a variable.
  const usual = field.default === undefined ? undefined : fromJson(field.default);
  const isDefault = "value" in value && usual && "value" in usual && value.value === usual.value;
  const isVariable = value.kind === "mapping" && isScalar(type);
  const broken = isDefault || isVariable ? undefined : brokenConstraint(constraints, value);
  if (!broken) return [];
  const message = `${subject(place.path)} must ${describeConstraints(broken).join(" and ")}.`;
  return [{ ...place, kind: "broken-constraint", message }];
}

function isScalar(type: ConfigType): boolean {
  return type.kind === "nullable" ? isScalar(type.of) : type.kind === "scalar";
}

function unknownField(
  type: ConfigType,
  unused: ConfigField[] | undefined,
  entry: Entry,
): ConfigFinding & { kind: "unknown-field" } {
  const name = keyName(entry.key);
  const advice: Advice = unused ? adviseOnKey(type, unused, name) : { text: "" };
  const { text, replacement, meant } = advice;
  const owner = subject(entry.path.slice(0, -1), "The config");
  const message = sentences(`${owner} has no \`${name}\`.`, text);
  return { ...entry, kind: "unknown-field", message, replacement, meant };
}

function wrongValue(type: ConfigType, place: ConfigPlace): ConfigFinding {
  const { value } = place;
  const { text, replacement } = adviseOnValue(type, value);
  const fault = `${subject(place.path, "The config")} must be ${describeType(type)}, not ${describeValue(value)}.`;
  const namesVariable =
    type.kind === "scalar" &&
    value.kind === "mapping" &&
    value.entries.some(({ key }) => keyName(key) === "env");
  const advice =
    namesVariable && !type.fromEnv
      ? "Only a `StringSource`, `IntSource` or `BoolSource` is read from the environment."
      : text;
  return { ...place, kind: "wrong-value", message: sentences(fault, advice), replacement };
}

/** The last step of a path, with its parent where that step says little alone. */
function subject(path: string[], root = "the config"): string {
  const saysLittle = /^(\d+|config|inputs|value|env)$/.test(path.at(-1) ?? "");
  return path.length > 0 ? `\`${path.slice(saysLittle ? -2 : -1).join(".")}\`` : root;
}

function sentences(first: string, second: string): string {
  return second ? `${first} ${second}` : first;
}
