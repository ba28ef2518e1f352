/** The entry under `ops` for one op, graph or asset. */
import { cachedBy } from "../../../common/collections.ts";
import { anyType, type ConfigField, type ConfigType } from "../../../common/model/config/schema.ts";
import type { Assets, Invocation, Op, OpGraph, Port } from "../dagster/model.ts";
import { usesSolidsApi } from "../dagster/pipeline-model.ts";
import { argumentOf, given } from "../evaluator/read.ts";
import type { Value } from "../evaluator/values.ts";
import { spanOf } from "../syntax/source.ts";
import { typeArguments, typeName } from "./annotations.ts";
import { declaredConfig, mappedConfig } from "./definition-config.ts";
import { anyField, builtinScalars, field, optional, scalar, shape, type Shape } from "./fields.ts";

const outputs = anyField("outputs", "Config for the IO managers that store the outputs.");

export function graphOps(graph: OpGraph, mayBeCut = false): Shape {
  const fields = graph.nodes.map((node) =>
    invocationField(node, graph.gap !== undefined, mayBeCut),
  );
  return shape(fields, graph.gap !== undefined);
}

export const assetField = cachedBy((assets: Assets, name: string): ConfigField => {
  const declarations = assets.specs.flatMap(({ deps }) => deps.flatMap(({ call }) => call ?? []));
  const managed = declarations.some((call) => given(call, "input_manager_key"));
  return nodeField(name, assets, managed || assets.graph ? [anyField("inputs")] : []);
});

function invocationField(
  { name, definition, inputs, call }: Invocation,
  uncertain: boolean,
  mayBeCut: boolean,
): ConfigField {
  if (definition.kind === "assets" || !definition.portsKnown || call.gap) {
    return nodeField(name, definition, [anyField("inputs")], mayBeCut);
  }
  const fields = definition.inputs.flatMap((port) => {
    const isConnected = inputs.has(port.name);
    const built = inputField(definition, port, isConnected && !mayBeCut);
    return built ? (isConnected ? optional(built) : built) : [];
  });
  const section = field("inputs", shape(uncertain ? fields.map(optional) : fields), {
    description: "Values for the inputs that nothing feeds.",
  });
  return nodeField(name, definition, fields.length > 0 ? [section] : [], mayBeCut);
}

function nodeField(
  name: string,
  definition: Op | OpGraph | Assets,
  inputs: ConfigField[],
  mayBeCut = false,
): ConfigField {
  const about = { description: definition.description, span: spanOf(definition.at) };
  return field(name, shape([ownField(definition, mayBeCut), ...inputs, outputs]), about);
}

function ownField(definition: Op | OpGraph | Assets, mayBeCut: boolean): ConfigField {
  const graph =
    definition.kind === "graph"
      ? definition
      : definition.kind === "assets"
        ? definition.graph
        : undefined;
  if (definition.kind !== "graph" && !graph) return declaredConfig(definition).field;
  const config = given(definition.call, "config");
  if (graph?.configured) return anyField("config");
  if (config) return configMapping(config) ?? anyField("config");
  if (given(definition.call, "config_fn")) return mappedConfig(definition.call, undefined).field;
  return field(
    usesSolidsApi(definition) ? "solids" : "ops",
    graph ? graphOps(graph, mayBeCut) : anyType,
  );
}

/** The schema that a config mapping puts in the place of the usual one. */
export function configMapping(config: Value): ConfigField | undefined {
  if (config.kind === "call" && config.name === "dagster.ConfigMapping") {
    const fn = given(config, "config_fn", 0);
    return mappedConfig(config, fn?.kind === "function" ? fn : undefined).field;
  }
  if (config.kind !== "function") return undefined;
  const decorator = config.decorators.find(
    (each) => (each.kind === "call" ? each.name : typeName(each)) === "dagster.config_mapping",
  );
  return decorator && mappedConfig(decorator.kind === "call" ? decorator : undefined, config).field;
}

function inputField(
  owner: Op | OpGraph,
  port: Port,
  isConnected: boolean,
): ConfigField | undefined {
  const { name, parameter, declaration } = port;
  const call = declaration?.kind === "call" ? declaration : undefined;
  const manager = call && (given(call, "input_manager_key") ?? given(call, "root_manager_key"));
  if (declaration && (!call || call.gap || manager)) return anyField(name);
  if (isConnected) return undefined;
  if (owner.kind === "graph") return graphInput(port);
  if (!parameter) return anyField(name);

  // An `InputDefinition` takes its name first.
  const [typeAt, defaultAt] = usesSolidsApi(owner) ? [1, 3] : [0];
  const type = loaderType((call && given(call, "dagster_type", typeAt)) ?? parameter.annotation);
  const hasDefault = parameter.default ?? (call && argumentOf(call, "default_value", defaultAt));
  return { name, type, required: !hasDefault && type.kind !== "any", span: spanOf(port.at) };
}

/** Where it has no annotation, a graph's input takes its type from the op behind it. */
export function graphInput({ name, parameter }: Port): ConfigField {
  return parameter?.annotation
    ? { name, type: loaderType(parameter.annotation), required: false }
    : anyField(name);
}

function loaderType(annotation: Value | undefined): ConfigType {
  const [item] =
    annotation && /^(builtins\.list|typing\.List)$/.test(typeName(annotation) ?? "")
      ? typeArguments(annotation)
      : [];
  if (item && builtinScalars[typeName(item) ?? ""]) return { kind: "list", of: loaderType(item) };
  const kind = builtinScalars[typeName(annotation) ?? ""];
  if (annotation && !kind) return anyType;
  const file = shape([field("path", scalar("string"))]);
  const fields = [
    field("value", kind ? scalar(kind) : anyType),
    field("json", file),
    field("pickle", file),
  ];
  const sources: ConfigType = { kind: "selector", fields };
  return kind ? { kind: "scalar-or", scalar: kind, otherwise: sources } : sources;
}
