/** The schema that Dagster derives from a `Config` class, or from a `config` parameter's type. */
import { anyType, type ConfigField, type ConfigType } from "../../../common/model/config/schema.ts";
import { toJson, type ConfigValue } from "../../../common/model/config/value.ts";
import { allKnown, given, stringOf } from "../evaluator/read.ts";
import type { ClassValue, Value } from "../evaluator/values.ts";
import { spanOf, type Place } from "../syntax/source.ts";
import {
  isConfigClass,
  isResourceClass,
  isResourceType,
  typeArguments,
  typeName,
  unionOf,
  withoutMetadata,
} from "./annotations.ts";
import { anyField, builtinScalars, field, optional, scalar, shape } from "./fields.ts";
import { modelOf, type ModelField, type PydanticModel } from "./pydantic.ts";
import { defaultValueOf } from "./values.ts";

/** A schema, and what Dagster would stumble on while deriving it. */
export interface ReadSchema {
  type: ConfigType;
  /** Types that config cannot have. Each stands in the schema as `any`. */
  unsupported: Place[];
  /** Where Dagster's `Field` stands in place of Pydantic's. */
  legacyFields: Place[];
  /** Each has to fit its field. */
  defaults: { field: ConfigField; value: ConfigValue }[];
}

// Undefined marks a class that is being read, so that one which holds itself comes to an end.
const schemas = new WeakMap<ClassValue, ReadSchema | undefined>();

export function classSchema(type: ClassValue): ReadSchema {
  if (!schemas.has(type)) {
    schemas.set(type, undefined);
    const schema = blankSchema();
    const model = modelOf(type);
    if (model) {
      const fields = model.fields.flatMap((each) => modelField(schema, type, model, each) ?? []);
      schema.type = shape(fields, model.allowsExtra);
    }
    schemas.set(type, schema);
  }
  return schemas.get(type) ?? blankSchema();
}

export function annotationSchema(annotation: Value, at: Place): ReadSchema {
  const schema = blankSchema();
  schema.type = annotationType(schema, annotation, at);
  return schema;
}

export function blankSchema(): ReadSchema {
  return { type: anyType, unsupported: [], legacyFields: [], defaults: [] };
}

function modelField(
  schema: ReadSchema,
  owner: ClassValue,
  model: PydanticModel,
  declared: ModelField,
): ConfigField | undefined {
  const { name, attribute, annotation, annotationAt, description } = declared;
  if (holdsResource(owner, annotation)) return anyField(name);
  if (declared.default?.kind === "call" && declared.default.name === "dagster.Field") {
    schema.legacyFields.push(declared.default.at);
    return anyField(name);
  }
  const common = {
    description,
    span: spanOf(declared.at),
    attribute: name === attribute ? undefined : attribute,
  };

  if (isConfigClass(annotation)) {
    const type = annotationType(schema, annotation, annotationAt);
    // The values of a default instance become the defaults of the fields inside.
    const filled =
      declared.default && type.kind === "shape"
        ? shape(type.fields.map(optional), type.open)
        : type;
    return field(name, filled, { ...common, description: description ?? annotation.doc });
  }

  const choice = choiceType(schema, declared);
  const plain = choice ?? annotationType(schema, annotation, annotationAt);
  const isWidened = !choice && !declared.required && plain.kind !== "nullable";
  const value = declared.default && defaultValueOf(declared.default);
  const isChecked = !model.preprocesses && !declared.preprocessed;
  // A null that equals the default never reaches Pydantic, and a default that is unknown may be null.
  const refusesNull = isWidened && value?.kind !== "null" && value?.kind !== "unknown";
  const built: ConfigField = {
    ...common,
    name,
    type: isWidened ? { kind: "nullable", of: plain } : plain,
    required: declared.required && plain.kind !== "nullable",
    default: value && toJson(value),
    constraints: isChecked ? { ...declared.constraints, notNull: refusesNull } : undefined,
  };
  if (value && !(value.kind === "null" && declared.discriminator))
    schema.defaults.push({ field: built, value });
  return built;
}

/** A resource may hold others, which are not config. A library's class may be one. */
function holdsResource(owner: ClassValue, annotation: Value): boolean {
  return unionOf(annotation).options.some((option) => {
    const name = typeName(option);
    if (isResourceType(option)) return true;
    const isStandard =
      name !== undefined && /^(builtins|typing|pydantic|datetime|pathlib)\./.test(name);
    const isPlain = option.kind === "class" && (option.form === "enum" || isConfigClass(option));
    return isResourceClass(owner) && !isStandard && !isPlain;
  });
}

/** A `Literal` or a discriminated union, which Dagster knows only as the whole type of a field. */
function choiceType(
  schema: ReadSchema,
  { annotation, discriminator, annotationAt }: ModelField,
): ConfigType | undefined {
  if (typeName(annotation) === "typing.Literal") {
    const values = typeArguments(annotation).map(stringOf);
    return allKnown(values) ? { kind: "enum", name: "Literal", values } : anyType;
  }
  if (discriminator === undefined) return undefined;

  const choices = unionOf(annotation).options.flatMap((option) => {
    const type = annotationType(schema, option, annotationAt);
    if (type.kind !== "shape" || option.kind !== "class") return [undefined];
    const tag = modelOf(option)?.fields.find(({ attribute }) => attribute === discriminator);
    if (typeName(tag?.annotation) !== "typing.Literal" || !tag) return [undefined];
    const rest = shape(
      type.fields.filter(({ name }) => name !== tag.name),
      type.open,
    );
    const more = { description: option.doc, span: spanOf(option.at) };
    return typeArguments(tag.annotation)
      .map(stringOf)
      .map((name) => (name === undefined ? undefined : field(name, rest, more)));
  });
  return allKnown(choices) ? { kind: "selector", fields: choices } : anyType;
}

const unsupportedType =
  /^(builtins\.(tuple|set|frozenset|bytes|object|complex)|typing\.(Tuple|Set|FrozenSet|Sequence|Literal|Callable)|collections\.abc\.Sequence|(datetime|pathlib|decimal|uuid)\.\w+|pydantic\.(SecretStr|\w+Url))$/;

function annotationType(schema: ReadSchema, annotated: Value, at: Place): ConfigType {
  const unsupported = (): ConfigType => (schema.unsupported.push(at), anyType);
  const annotation = withoutMetadata(annotated).type;

  const { options, nullable } = unionOf(annotation);
  const [only, ...others] = options;
  if (others.length > 0)
    return options.every((option) => typeName(option) ?? option.kind === "class")
      ? unsupported()
      : anyType;
  if (only && nullable) return { kind: "nullable", of: annotationType(schema, only, at) };
  if (only && only !== annotation) return annotationType(schema, only, at);

  if (annotation.kind === "class") {
    if (annotation.form === "enum") return enumType(annotation);
    if (isConfigClass(annotation)) return nestedType(schema, annotation);
    return annotation.externalBases.every((base) => base === "pydantic.BaseModel")
      ? unsupported()
      : anyType;
  }

  const name = annotation.kind === "call" ? annotation.name : (typeName(annotation) ?? "");
  const [first, second] = typeArguments(annotation);
  const simple = scalarNamed(name);
  if (simple) return simple;
  switch (name) {
    case "builtins.list":
    case "typing.List":
    case "pydantic.conlist": {
      const item = annotation.kind === "call" ? given(annotation, "item_type", 0) : first;
      return { kind: "list", of: item ? annotationType(schema, item, at) : anyType };
    }
    case "builtins.dict":
    case "typing.Dict":
    case "typing.Mapping":
    case "collections.abc.Mapping": {
      const key = builtinScalars[typeName(first) ?? ""];
      return key && second
        ? { kind: "map", key, of: annotationType(schema, second, at) }
        : shape([], true);
    }
    default:
      return unsupportedType.test(name) ? unsupported() : anyType;
  }
}

function scalarNamed(name: string): ConfigType | undefined {
  const constrained =
    /^pydantic\.(?:con|Strict|(?:Non)?(?:Positive|Negative))(int|float|str|bool)$/i;
  const builtin = constrained.exec(name)?.[1]?.toLowerCase();
  const kind = builtinScalars[builtin ? `builtins.${builtin}` : name];
  return kind && scalar(kind, kind !== "float");
}

function nestedType(schema: ReadSchema, type: ClassValue): ConfigType {
  const nested = classSchema(type);
  schema.unsupported = [...new Set([...schema.unsupported, ...nested.unsupported])];
  schema.legacyFields = [...new Set([...schema.legacyFields, ...nested.legacyFields])];
  schema.defaults = [...new Set([...schema.defaults, ...nested.defaults])];
  return nested.type;
}

export function enumType(type: ClassValue): ConfigType {
  const members = [...type.members].flatMap(([name, member]) =>
    member.kind === "instance" && member.class === type
      ? { name, value: stringOf(member.attributes.get("value")) }
      : [],
  );
  if (members.length === 0) return anyType;
  const byValue = members.flatMap(({ name, value }): [string, string][] =>
    value === undefined ? [] : [[value, name]],
  );
  return { kind: "enum", name: type.name, values: members.map(({ name }) => name), byValue };
}
