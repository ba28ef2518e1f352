/** The `config` field of one op, asset, resource or config mapping. */
import type { ConfigField, ConfigType } from "../../../common/model/config/schema.ts";
import type { Assets, Configured, Op, ResourceDefinition } from "../dagster/model.ts";
import { fieldsOf, given } from "../evaluator/read.ts";
import type {
  Argument,
  Call,
  ClassValue,
  FunctionValue,
  Parameter,
  Value,
} from "../evaluator/values.ts";
import { spanOf } from "../syntax/source.ts";
import { isConfigClass, isResourceType } from "./annotations.ts";
import { annotationSchema, blankSchema, classSchema, type ReadSchema } from "./class-schema.ts";
import { anyField, field, optional, shape } from "./fields.ts";
import { legacySchema } from "./legacy-schema.ts";

export type DeclaredConfig = ReadSchema & { field: ConfigField };

const unreadable: DeclaredConfig = { ...blankSchema(), field: anyField("config") };

export function declaredConfig(definition: Op | Assets | ResourceDefinition): DeclaredConfig {
  const configured = definition.kind === "assets" ? undefined : definition.configured;
  if (configured) return configuredConfig(configured);
  const { fn, call } = definition;
  const parameter =
    definition.kind === "resource"
      ? undefined
      : fn?.parameters.find(({ name }) => name === "config");
  if (parameter) return parameterConfig(parameter);
  return schemaArgument(call, definition.kind === "resource" ? 0 : undefined) ?? unreadable;
}

/** A copy that was given its config takes none. One that was given a function takes its input. */
function configuredConfig({ call, config }: Configured): DeclaredConfig {
  return config?.kind === "function" ? mappedConfig(call, config) : unreadable;
}

/** The outer schema of a function that maps one config to another. */
export function mappedConfig(
  call: Call | undefined,
  fn: FunctionValue | undefined,
): DeclaredConfig {
  const parameter = fn?.parameters[0];
  const isTyped = parameter && isConfigClass(parameter.annotation);
  return (call && schemaArgument(call)) ?? (isTyped ? parameterConfig(parameter) : unreadable);
}

function schemaArgument(call: Call, position?: number): DeclaredConfig | undefined {
  const schema = given(call, "config_schema", position);
  return schema && legacySchema(schema);
}

function parameterConfig({ annotation, node, at, default: fallback }: Parameter): DeclaredConfig {
  if (!annotation) return unreadable;
  const schema = annotationSchema(annotation, node.annotation ?? at);
  const about =
    annotation.kind === "class"
      ? { description: annotation.doc, span: spanOf(annotation.at) }
      : { span: spanOf(at) };
  const config = field("config", schema.type, about);
  return { ...schema, field: fallback ? optional(config) : config };
}

export function resourceConfig(resource: Value): ConfigField {
  if (resource.kind === "resource") return declaredConfig(resource).field;
  if (resource.kind === "instance" && isConfigClass(resource.class)) {
    // Config at launch replaces the constructor's whole, so what it does give has to be complete.
    return field("config", launchSchema(resource.class, resource.call), {
      required: false,
      span: spanOf(resource.class.at),
    });
  }
  const partial = resource.kind === "call" ? partialResource(resource) : undefined;
  const type = partial && resource.kind === "call" ? launchSchema(partial, resource) : undefined;
  if (resource.kind !== "call" || !partial || type?.kind !== "shape") return unreadable.field;
  const isGiven = (name: string): boolean =>
    resource.gap !== undefined || resource.args.some((each) => each.name === name);
  const fields = type.fields.map((each) =>
    isGiven(each.attribute ?? each.name) || isGiven(each.name) ? optional(each) : each,
  );
  return field("config", shape(fields, type.open), { span: spanOf(partial.at) });
}

/** The resources that one was given are not part of its config. */
function launchSchema(resource: ClassValue, call: Call | undefined): ConfigType {
  const { type } = classSchema(resource);
  const nested = call ? nestedResources(resource, call) : [];
  if (type.kind !== "shape" || nested.length === 0) return type;
  const fields = type.fields.filter(({ name }) => !nested.some((each) => each.name === name));
  return shape(fields, type.open);
}

/** The arguments by which a resource is given others. */
export function nestedResources(resource: ClassValue, { args }: Call): Argument[] {
  const fields = fieldsOf(resource).filter(({ annotation }) => isResourceType(annotation));
  return args.filter(({ name }) => fields.some((each) => each.name === name));
}

/** The class in `MyResource.configure_at_launch(...)`. */
export function partialResource({ callee }: Call): (Value & { kind: "class" }) | undefined {
  const isPartial = callee.kind === "member" && callee.name === "configure_at_launch";
  return isPartial && isConfigClass(callee.of) ? callee.of : undefined;
}
