/** The whole run-config schema of something that can be run. */
import { anyType, type ConfigField, type ConfigType } from "../../../common/model/config/schema.ts";
import { entryNamed, keyName, type ConfigValue } from "../../../common/model/config/value.ts";
import type { Assets, OpGraph } from "../dagster/model.ts";
import { usesSolidsApi } from "../dagster/pipeline-model.ts";
import { given } from "../evaluator/read.ts";
import type { Value } from "../evaluator/values.ts";
import { executionType, loggersType } from "./builtin-schemas.ts";
import { resourceConfig } from "./definition-config.ts";
import { anyField, field, optional, shape, type Shape } from "./fields.ts";
import { assetField, configMapping, graphInput, graphOps } from "./node-schema.ts";
import { runConfigOf, type ReadConfigFile } from "./run-config.ts";
import { resourceKeysOf, type Runnable } from "./runnable.ts";

const storageFields = ["intermediate_storage", "storage"].map((name) =>
  anyField(name, "Where the values that pass between solids are kept."),
);

/** What the ops themselves ask for. A job's own `config=` has to fit this. */
export function runSchema(runnable: Runnable): Shape {
  const { graph } = runnable;
  // Whether a job of solids takes `solids` or `ops` changed within Dagster 0.12.
  if (
    graph &&
    !usesSolidsApi(graph) &&
    graph.nodes.some(({ definition }) => usesSolidsApi(definition))
  )
    return shape([], true);
  const inputs = graph?.inputs.map(graphInput) ?? [];
  const isPipeline = graph !== undefined && usesSolidsApi(graph);
  return shape([
    isPipeline
      ? field("solids", opsOf(runnable), { description: "Config for each solid." })
      : field("ops", opsOf(runnable), { description: "Config for each op or asset." }),
    field("resources", resourcesOf(runnable), { description: "Config for each resource." }),
    ...(inputs.length > 0
      ? [field("inputs", shape(inputs), { description: "Values for the job's own inputs." })]
      : []),
    field("execution", executionType(runnable.executor), {
      description: "Config for the executor.",
    }),
    field("loggers", loggersType(runnable.loggers), { description: "Config for each logger." }),
    ...(isPipeline ? storageFields : []),
  ]);
}

/** What config given at launch has to fit, once the job's own `config=` is taken into account. */
export function launchSchema(runnable: Runnable, readFile: ReadConfigFile): ConfigType {
  const { config } = runnable;
  if (!config) return runSchema(runnable);
  const mapping = configMapping(config);
  if (mapping) return mapping.type;
  const defaults = runConfigOf(config, readFile);
  // Config that cannot be read may be a mapping, with a schema of its own.
  if (defaults.kind !== "mapping" && !isPartitionedConfig(config)) return anyType;
  return withDefaults(runSchema(runnable), defaults, defaultDepth);
}

function isPartitionedConfig(config: Value): boolean {
  const sources = config.kind === "function" ? config.decorators : [config];
  return sources.some((source) => {
    const call = source.kind === "partitions" ? source.call : source;
    return call.kind === "call" && /partitioned_?config$/i.test(call.name);
  });
}

// Defaults fill in a whole section, or a whole op or resource. They never reach into one.
const defaultDepth = 2;

function withDefaults(type: Shape, defaults: ConfigValue, depth: number): Shape {
  const isKnown = defaults.kind === "mapping" && defaults.complete;
  const supplied = new Set(isKnown ? defaults.entries.map(({ key }) => keyName(key)) : []);
  const fields = type.fields.map((each): ConfigField => {
    if (isKnown && !supplied.has(each.name)) return each;
    if (depth === 1 || each.type.kind !== "shape") return optional(each);
    const inner = entryNamed(defaults, each.name)?.value ?? { kind: "unknown" };
    return { ...each, type: withDefaults(each.type, inner, depth - 1), required: false };
  });
  return shape(fields, type.open);
}

function opsOf({ graph, assets, bystanders, hasUnknownOps, mayBeCut }: Runnable): ConfigType {
  if (graph) return mapsConfig(graph) ? anyType : graphOps(graph, mayBeCut);
  const fieldsOf = (all: Assets[]): ConfigField[] =>
    all.flatMap((each) => (each.opName === undefined ? [] : assetField(each, each.opName)));
  const fields = [...fieldsOf(assets), ...fieldsOf(bystanders()).map(optional)];
  const hasUnnamed = [...assets, ...bystanders()].some(({ opName }) => opName === undefined);
  return shape(fields, hasUnknownOps || hasUnnamed);
}

function mapsConfig({ call, configured }: OpGraph): boolean {
  if (given(call, "config_fn")) return true;
  const isGraph = call.name === "dagster.graph";
  return configured !== undefined || (isGraph && call.args.some(({ name }) => name === "config"));
}

function resourcesOf(runnable: Runnable): Shape {
  const { resources, hasUnknownResources } = runnable;
  const used = resourceKeysOf(runnable);
  const fields = [...resources].map(([key, resource]) => {
    const built = field(key, shape([resourceConfig(resource)]));
    return used.has(key) ? built : optional(built);
  });
  if (!resources.has("io_manager")) fields.push(anyField("io_manager"));
  return shape(fields, hasUnknownResources);
}
