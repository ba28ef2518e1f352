/** The attributes that a `defs.yaml` may give to one of the project's own components. */
import { anyType, type ConfigField, type ConfigType } from "../../../common/model/config/schema.ts";
import { typeArguments, typeName, unionOf } from "../config/annotations.ts";
import { builtinScalars, scalar, shape } from "../config/fields.ts";
import { preprocesses, readField } from "../config/pydantic.ts";
import { allKnown, fieldsOf, memberOf, stringOf } from "../evaluator/read.ts";
import type { ClassValue, Field, Value } from "../evaluator/values.ts";
import { isFamiliar } from "../python/types.ts";
import { spanOf } from "../syntax/source.ts";
import { assetSpec, checkSpec, listOf, mapping, nullable, oneOf, orText } from "./known-schemas.ts";

const plainBase = /^(dagster\.(Component|Resolvable|Model)|pydantic\.BaseModel)$/;
const schemaMethods = ["load", "model", "get_model_cls", "get_schema", "resolve_from_model"];

/** `inherited` is a library's component that it extends. Nothing if the names cannot all be known. */
export function classAttributes(
  type: ClassValue,
  inherited?: { base: string; type: ConfigType },
  within: ClassValue[] = [],
): ConfigType | undefined {
  const derivesSchema =
    (inherited ?? type.externalBases.includes("dagster.Resolvable")) &&
    type.externalBases.every((base) => plainBase.test(base) || base === inherited?.base) &&
    !schemaMethods.some((name) => memberOf(type, name)?.kind === "function") &&
    // It may generate aliases.
    !memberOf(type, "model_config");
  if (!derivesSchema || within.includes(type)) return undefined;
  if (inherited && memberOf(type, "__init__")) return undefined;
  if (inherited && fieldsOf(type).length === 0) return inherited.type;
  const declared = declaredAttributes(type);
  if (!declared || declared.some((each) => mayRename(each.annotation))) return undefined;

  const inheritedFields = inherited?.type.kind === "shape" ? inherited.type.fields : [];
  const attributes = new Map<string, ConfigField>(inheritedFields.map((each) => [each.name, each]));
  for (const each of declared) {
    const field = readField(each);
    if (field?.name !== each.name) return undefined;
    const { name, description } = field;
    const required = field.required && !mayBeFilledIn(type, each);
    const wanted = typeOf(each.annotation, [...within, type]);
    // Any text passes the schema, and only a model then holds it to its annotation.
    const isStrict = type.form === "model" && !type.lineage.some(preprocesses);
    const accepted = isStrict ? wanted : takingText(wanted);
    attributes.set(name, { name, type: accepted, required, description, span: spanOf(each.at) });
  }
  return shape([...attributes.values()]);
}

function takingText(type: ConfigType): ConfigType {
  if (type.kind === "nullable") return nullable(takingText(type.of));
  return type.kind === "any" || (type.kind === "scalar" && type.scalar === "string")
    ? type
    : orText(type);
}

const resolvedTypes: Record<string, ConfigType | undefined> = {
  "dagster.ResolvedAssetSpec": assetSpec,
  "dagster.ResolvedAssetCheckSpec": checkSpec,
  "dagster.ResolvedAssetKey": scalar("string"),
};

function typeOf(annotation: Value, within: ClassValue[]): ConfigType {
  const { options, nullable: isNullable } = unionOf(annotation);
  const [only, other] = options;
  if (!only || other) return anyType;
  if (isNullable) return nullable(typeOf(only, within));
  if (only.kind === "class") return classAttributes(only, undefined, within) ?? anyType;
  const [name = "", args] = [typeName(only), typeArguments(only)];
  const plain = builtinScalars[name];
  if (plain) return scalar(plain);
  if (/\.(list|List|Sequence)$/.test(name))
    return listOf(args[0] ? typeOf(args[0], within) : anyType);
  if (/\.(dict|Dict|Mapping)$/.test(name)) return mapping;
  const choices = args.map(stringOf);
  if (name === "typing.Literal" && allKnown(choices)) return oneOf(...choices);
  return resolvedTypes[name] ?? anyType;
}

function declaredAttributes(type: ClassValue): Field[] | undefined {
  if (type.form) {
    const skipsFields = ({ fields, node }: ClassValue): boolean =>
      fields.length > 0 && node?.decorators.length === 0;
    if (type.form === "dataclass" && type.lineage.some(skipsFields)) return undefined;
    return fieldsOf(type).filter(
      ({ name, annotation }) =>
        !(type.form === "model" && name.startsWith("_")) &&
        !/\.(ClassVar|InitVar|KW_ONLY)$/.test(typeName(annotation) ?? ""),
    );
  }
  const init = memberOf(type, "__init__");
  if (init?.kind !== "function") return undefined;
  return init.parameters
    .slice(1)
    .flatMap(({ name, at, node, annotation, default: fallback }) =>
      node.form.startsWith("*")
        ? []
        : { name, at, annotation: annotation ?? init, annotationAt: at, default: fallback },
    );
}

function mayBeFilledIn(type: ClassValue, field: Field): boolean {
  if (type.form === "model") return type.lineage.some(preprocesses);
  // Here even `Field(...)` is a default, and a dataclass may inherit one.
  return (type.form ? memberOf(type, field.name) : field.default) !== undefined;
}

/** A resolver can give an attribute another name, and a library's alias of a type may hold one. */
function mayRename(annotation: Value): boolean {
  switch (annotation.kind) {
    case "generic":
      return [annotation.base, ...annotation.args].some(mayRename);
    case "union":
      return annotation.options.some(mayRename);
    case "external":
      return !isFamiliar(annotation.name);
    case "call":
      return (
        !isFamiliar(annotation.name) ||
        annotation.gap !== undefined ||
        annotation.args.some(
          ({ name }, index) => name === "model_field_name" || (!name && index > 0),
        )
      );
    default:
      return ["unknown", "member", "instance", "function"].includes(annotation.kind);
  }
}
