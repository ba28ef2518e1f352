/** Fills in the fields of dataclasses, named tuples, Pydantic models and settings. */
import { attributeOf } from "./attributes.ts";
import { invoke, invokeMethod, newCall } from "./calls.ts";
import { instantiate, memberWithValue } from "./classes.ts";
import { setEntry } from "./containers.ts";
import type { Evaluator } from "./evaluator.ts";
import {
  argumentOf,
  entryOf,
  fieldsOf,
  given,
  memberOf,
  namedEntries,
  positionals,
  stringOf,
} from "./read.ts";
import {
  bool,
  external,
  int,
  isOpaque,
  isSequence,
  none,
  str,
  unknown,
  unknownFrom,
} from "./values.ts";
import type { Call, ClassValue, Dict, Field, Instance, Value } from "./values.ts";

const fieldCalls = /^(pydantic\.(Field|PrivateAttr)|dataclasses\.field|attrs?\.(field|ib))$/;

export function fillFields(run: Evaluator, self: Instance, call: Call): void {
  const type = self.class;
  const validates = type.form === "model" || type.form === "settings";
  for (const [index, field] of fieldsOf(type).entries()) {
    const declaration =
      field.default?.kind === "call" && fieldCalls.test(field.default.name)
        ? field.default
        : undefined;
    const alias =
      declaration &&
      stringOf(given(declaration, "validation_alias") ?? given(declaration, "alias"));
    const passed =
      (
        argumentOf(call, alias ?? field.name, validates ? undefined : index) ??
        argumentOf(call, field.name)
      )?.value ??
      call.gap ??
      (type.form === "settings" ? fromEnvironment(run, type, field, alias) : undefined);
    const value = passed
      ? validates
        ? coerce(run, field.annotation, passed)
        : passed
      : declaration
        ? declaredDefault(run, declaration)
        : field.default;
    const checked = value && passed ? validated(run, type, field, value) : value;
    self.attributes.set(
      field.name,
      checked ?? unknown(`${type.name}.${field.name} is not set`, call.at),
    );
  }
  for (const { fn, options } of validatorsOf(type, /^pydantic\.model_validator$/)) {
    if (stringOf(given(options, "mode")) === "after") invoke(run, fn, [self], call.at);
  }
  if (memberOf(type, "model_post_init"))
    invokeMethod(run, self, "model_post_init", [none(call.at)], call.at);
}

/** A validator may tidy a value, as by putting a name in lower case. */
function validated(run: Evaluator, type: ClassValue, field: Field, value: Value): Value {
  return validatorsOf(type, /^pydantic\.(field_)?validator$/)
    .filter(({ options }) => positionals(options).some((name) => stringOf(name) === field.name))
    .reduce((result, { fn }) => invoke(run, fn, [type, result], result.at), value);
}

function validatorsOf(type: ClassValue, decorator: RegExp): { fn: Value; options: Call }[] {
  return type.lineage.flatMap(({ members }) =>
    [...members.values()].flatMap((fn) => {
      const options = fn.kind === "function" ? fn.decorators.at(-1) : undefined;
      const isValidator =
        fn.kind === "function" && options?.kind === "call" && decorator.test(options.name);
      return isValidator ? [{ fn: { ...fn, obscured: false }, options }] : [];
    }),
  );
}

/** Makes a model from a dict, as `model_validate` does. */
export function modelFrom(run: Evaluator, type: ClassValue, dict: Dict): Value {
  const args = namedEntries(dict).map(({ name, key, value }) => ({
    name,
    nameAt: key.at,
    value,
    at: value.at,
  }));
  const call = newCall(run, type, args, dict.at);
  call.gap = dict.gap;
  return instantiate(run, type, call);
}

/** Pydantic's conversions that change what later code sees: dicts to models, values to enums. */
export function coerce(run: Evaluator, annotation: Value, value: Value): Value {
  if (isOpaque(value) || value.kind === "none") return value;
  if (annotation.kind === "class") {
    if (annotation.form === "enum") return memberWithValue(run, annotation, value, value);
    return annotation.form && value.kind === "dict" ? modelFrom(run, annotation, value) : value;
  }
  if (annotation.kind === "external") return toPlainType(run, annotation, value);
  if (annotation.kind === "union") return coerceToOneOf(run, annotation.options, value);
  if (annotation.kind !== "generic" || annotation.base.kind !== "external") return value;
  const { name } = annotation.base;
  const [first, second] = annotation.args;
  if (!first) return value;
  if (/\.(Optional|Union)$/.test(name)) return coerceToOneOf(run, annotation.args, value);
  if (name === "typing.Annotated") return coerce(run, first, value);
  if (isSequence(value)) {
    const items = value.items.map((item) => coerce(run, first, item));
    const coerced = run.sequence(
      /\.list$/i.test(name) ? "list" : value.kind,
      items,
      value.at,
      value.gap,
    );
    return /\.(frozen)?set$/i.test(name)
      ? invoke(run, external("builtins.set", value.at), [coerced], value.at)
      : coerced;
  }
  if (value.kind !== "dict" || !second) return value;
  const dict = run.dict(value.at, value.gap);
  for (const entry of value.entries.values())
    setEntry(run, dict, entry.key, coerce(run, second, entry.value));
  return dict;
}

function coerceToOneOf(run: Evaluator, options: Value[], value: Value): Value {
  const [only, other] = options.filter(({ kind }) => kind !== "none");
  if (only && !other) return coerce(run, only, value);
  const mayBeModel = value.kind === "dict" && options.some(({ kind }) => kind === "class");
  return mayBeModel ? unknownFrom(undefined, value.at) : value;
}

function toPlainType(run: Evaluator, type: Value & { kind: "external" }, value: Value): Value {
  const isConverted =
    (type.name === "builtins.int" && value.kind === "float") ||
    (type.name === "builtins.float" && value.kind === "str") ||
    (/^builtins\.(list|tuple|(frozen)?set)$/.test(type.name) && isSequence(value));
  if (isConverted) return invoke(run, type, [value], value.at);
  if (type.name.startsWith("datetime.") && "value" in value)
    return unknown(`Pydantic turns it into a ${type.name}`, value.at);
  return value.kind === "str" ? fromText(run, type, value.value, value) : value;
}

function fromText(
  run: Evaluator,
  type: Value & { kind: "external" },
  text: string,
  value: Value,
): Value {
  if (type.name === "builtins.bool") return bool(/^(1|on|t|true|y|yes)$/i.test(text), value.at);
  if (type.name === "builtins.int" && /^-?\d+$/.test(text)) return int(Number(text), value.at);
  return type.name === "pathlib.Path" ? invoke(run, type, [value], value.at) : value;
}

function declaredDefault(run: Evaluator, declaration: Call): Value | undefined {
  const factory = given(declaration, "default_factory") ?? given(declaration, "factory");
  if (factory) return invoke(run, factory, [], declaration.at);
  const value = argumentOf(declaration, "default", 0)?.value;
  return value?.kind === "external" && value.name === "builtins.Ellipsis" ? undefined : value;
}

function fromEnvironment(
  run: Evaluator,
  type: ClassValue,
  field: Field,
  alias?: string,
): Value | undefined {
  const wanted = (alias ?? prefixOf(run, type) + field.name).toUpperCase();
  const found = [...run.program.environment].find(([name]) => name.toUpperCase() === wanted);
  if (!found) return undefined;
  // Lists and models are given as JSON, which the field's validators often take apart themselves.
  const isScalar = field.annotation.kind !== "generic" && !/^[[{]/.test(found[1]);
  return isScalar
    ? str(found[1], field.at)
    : unknown(`${found[0]} holds structured data`, field.at);
}

function prefixOf(run: Evaluator, type: ClassValue): string {
  for (const each of type.lineage) {
    const config = each.members.get("model_config") ?? each.members.get("Config");
    const prefix =
      config?.kind === "call"
        ? given(config, "env_prefix")
        : config?.kind === "class" && memberOf(config, "env_prefix")
          ? attributeOf(run, config, "env_prefix", type.at)
          : entryOf(config, "env_prefix");
    if (prefix) return stringOf(prefix) ?? "";
  }
  return "";
}
