/** The attributes that a `defs.yaml` may give to one of the project's own components. */
import { anyType, type ConfigField } from "../../../common/model/config/schema.ts";
import { fieldsOf, memberOf } from "../evaluator/read.ts";
import type { ClassValue, Field, Value } from "../evaluator/values.ts";
import { isFamiliar } from "../python/types.ts";
import { spanOf } from "../syntax/source.ts";
import { typeName } from "./annotations.ts";
import { preprocesses, readField } from "./pydantic.ts";

const plainBase = /^(dagster\.(Component|Resolvable|Model)|pydantic\.BaseModel)$/;
const schemaMethods = ["load", "model", "get_model_cls", "get_schema", "resolve_from_model"];

/** Only names are told, since any value may be a template. Nothing if they cannot all be known. */
export function componentAttributes(type: ClassValue): ConfigField[] | undefined {
  const derivesSchema =
    type.externalBases.includes("dagster.Resolvable") &&
    type.externalBases.every((base) => plainBase.test(base)) &&
    !schemaMethods.some((name) => memberOf(type, name)?.kind === "function") &&
    // It may generate aliases.
    !memberOf(type, "model_config");
  const declared = derivesSchema ? declaredAttributes(type) : undefined;
  if (!declared || declared.some((each) => mayRename(each.annotation))) return undefined;

  const attributes: ConfigField[] = [];
  for (const each of declared) {
    const field = readField(each);
    if (field?.name !== each.name) return undefined;
    const { name, description } = field;
    const required = field.required && !mayBeFilledIn(type, each);
    attributes.push({ name, type: anyType, required, description, span: spanOf(each.at) });
  }
  return attributes;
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
