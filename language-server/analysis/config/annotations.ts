/** Takes evaluated type annotations apart. */
import type { ClassValue, Value } from "../evaluator/values.ts";

/** The dotted name of `list` or of `list[int]`, if it is from outside the project. */
export function typeName(annotation: Value | undefined): string | undefined {
  const base = annotation?.kind === "generic" ? annotation.base : annotation;
  return base?.kind === "external" ? base.name : undefined;
}

export function typeArguments(annotation: Value): Value[] {
  return annotation.kind === "generic" ? annotation.args : [];
}

export function withoutMetadata(annotation: Value): { type: Value; metadata: Value[] } {
  const [inner, ...metadata] = typeArguments(annotation);
  if (!inner || typeName(annotation) !== "typing.Annotated")
    return { type: annotation, metadata: [] };
  const peeled = withoutMetadata(inner);
  return { type: peeled.type, metadata: [...peeled.metadata, ...metadata] };
}

/** The members of a union in any spelling. A type that is no union is its only option. */
export function unionOf(annotation: Value): { options: Value[]; nullable: boolean } {
  if (annotation.kind === "none") return { options: [], nullable: true };
  const name = annotation.kind === "generic" ? typeName(annotation) : undefined;
  const isUnion =
    annotation.kind === "union" || name === "typing.Union" || name === "typing.Optional";
  if (!isUnion) return { options: [annotation], nullable: false };
  const members = (
    annotation.kind === "union" ? annotation.options : typeArguments(annotation)
  ).map(unionOf);
  return {
    options: members.flatMap(({ options }) => options),
    nullable: name === "typing.Optional" || members.some(({ nullable }) => nullable),
  };
}

export type ConfigClass = ClassValue & { form: "model" };

const resourceBase = /^dagster\.Configurable(Resource|IOManager)(Factory)?$/;
const configBase = /^dagster\.(Permissive)?Config$/;
const baseWithoutFields = /^(dagster\.IOManager|pydantic\.BaseModel)$/;

export function isResourceClass(value: Value | undefined): boolean {
  return value?.kind === "class" && value.externalBases.some((base) => resourceBase.test(base));
}

/** Whether a field of this type is sure to hold a resource. */
export function isResourceType(annotation: Value): boolean {
  return isResourceClass(annotation) || typeName(annotation) === "dagster.ResourceDependency";
}

/** Resources are `Config` classes too. */
export function isConfigClass(value: Value | undefined): value is ConfigClass {
  if (value?.kind !== "class") return false;
  return value.externalBases.some((base) => configBase.test(base) || resourceBase.test(base));
}

/** Whether all of its fields are in the project, and none come from a library's base class. */
export function hasKnownBases(type: ClassValue): boolean {
  const known = [resourceBase, configBase, baseWithoutFields];
  return type.externalBases.every((base) => known.some((pattern) => pattern.test(base)));
}
