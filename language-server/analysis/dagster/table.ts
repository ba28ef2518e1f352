/** Dagster's API as one table: each callable that is modelled, by the name that users import. */
import type { Behaviours } from "../evaluator/evaluator.ts";
import { given, stringOf } from "../evaluator/read.ts";
import type { Model } from "../evaluator/values.ts";
import { firstArgument, within, type Models } from "../python/models.ts";
import { assetsBehaviour, assetsFromNode, multiAsset, singleAsset } from "./assets.ts";
import {
  assetJobBehaviour,
  instigatorBehaviour,
  instigatorConstructor,
  instigatorDecorator,
  makeAssetJob,
  sensorNamed,
} from "./automation.ts";
import { assetCheck, checkFactory, multiAssetCheck } from "./checks.ts";
import { outputBehaviour } from "./composition.ts";
import {
  definitionsBehaviour,
  lazyDefinitions,
  makeDefinitions,
  makeRepository,
  mapSpecsWith,
  mergeDefinitions,
} from "./definitions.ts";
import { loadDefs, loadFromDefsFolder } from "./defs-folder.ts";
import { makeNodeInvocation } from "./dependency-dict.ts";
import { hookBehaviour, makeHook } from "./hooks.ts";
import { keyBehaviour, makeKey, parseKey } from "./keys.ts";
import {
  findModulesInPackage,
  loadAssets,
  loadChecks,
  loadDefinitions,
  moduleFinders,
} from "./loaders.ts";
import { bindResources, decorator, itemsGiven } from "./modelling.ts";
import {
  configured,
  constructGraph,
  constructJob,
  invocableBehaviour,
  jobBehaviour,
  makeGraph,
  makeJob,
  makeOp,
  makeResource,
  nodeBehaviour,
  resourceBehaviour,
} from "./ops.ts";
import {
  makePartitions,
  partitionedConfig,
  partitionForms,
  partitionsBehaviour,
} from "./partitions.ts";
import { selectionBehaviour, selectionConstructors } from "./selections.ts";
import { makeSpec, specBehaviour } from "./specs.ts";

const sensorDecorator = instigatorDecorator({ kind: "sensor" });

const sensorClass = instigatorConstructor({ kind: "sensor", namePosition: 0 });
const freshnessChecks = checkFactory(() => ["freshness_check"]);

function eachOf<Entry>(
  table: Record<string, Entry>,
  name: (key: string) => string,
  model: (entry: Entry) => Model,
): Models {
  return Object.fromEntries(Object.entries(table).map(([key, entry]) => [name(key), model(entry)]));
}

const core: Models = {
  AssetKey: makeKey,
  "AssetKey.from_coercible": makeKey,
  "AssetKey.from_user_string": parseKey,
  AssetSpec: makeSpec,
  SourceAsset: makeSpec,
  asset: decorator(singleAsset),
  graph_asset: decorator(singleAsset),
  observable_source_asset: decorator(singleAsset),
  multi_asset: decorator(multiAsset),
  graph_multi_asset: decorator(multiAsset),
  multi_observable_source_asset: decorator(multiAsset),
  "AssetsDefinition.from_graph": assetsFromNode,
  "AssetsDefinition.from_op": assetsFromNode,
  external_asset_from_spec: firstArgument,
  external_assets_from_specs: firstArgument,
  with_resources(run, call) {
    const { items, gap } = itemsGiven(run, call, "definitions", 0);
    const bound = items.map((item) => bindResources(item, given(call, "resource_defs", 1) ?? call));
    return run.list(bound, call.at, gap);
  },
  apply_freshness_policy: firstArgument,
  with_source_code_references: firstArgument,
  link_code_references_to_git: firstArgument,
  map_asset_specs(run, call) {
    const { items, gap } = itemsGiven(run, call, "iterable", 1);
    return run.list(mapSpecsWith(run, items, call), call.at, gap);
  },

  asset_check: decorator(assetCheck),
  multi_asset_check: decorator(multiAssetCheck),
  build_last_update_freshness_checks: freshnessChecks,
  build_time_partition_freshness_checks: freshnessChecks,
  build_column_schema_change_checks: checkFactory(() => ["column_schema_change"]),
  build_metadata_bounds_checks: checkFactory((call) => {
    const key = stringOf(given(call, "metadata_key"));
    return [key && `${key.replaceAll("/", "_")}_bounds_check`];
  }),

  ...eachOf(partitionForms, (name) => name, makePartitions),
  hourly_partitioned_config: partitionedConfig("hourly"),
  daily_partitioned_config: partitionedConfig("daily"),
  weekly_partitioned_config: partitionedConfig("weekly"),
  monthly_partitioned_config: partitionedConfig("monthly"),
  static_partitioned_config: partitionedConfig("static"),

  op: decorator(makeOp),
  graph: decorator(makeGraph),
  job: decorator(makeJob),
  GraphDefinition: constructGraph,
  JobDefinition: constructJob,
  NodeInvocation: makeNodeInvocation,
  resource: decorator(makeResource),
  io_manager: decorator(makeResource),
  input_manager: decorator(makeResource),
  configured,
  success_hook: decorator(makeHook),
  failure_hook: decorator(makeHook),

  define_asset_job: makeAssetJob,
  ...within("AssetSelection", selectionConstructors),

  schedule: instigatorDecorator({ kind: "schedule", pipelinePosition: 1 }),
  ScheduleDefinition: instigatorConstructor({
    kind: "schedule",
    namePosition: 0,
    pipelinePosition: 2,
  }),
  build_schedule_from_partitioned_job: instigatorConstructor({
    kind: "schedule",
    jobPosition: 0,
    namePosition: 2,
  }),
  sensor: instigatorDecorator({ kind: "sensor", pipelinePosition: 0 }),
  pipeline_failure_sensor: sensorDecorator,
  asset_sensor: sensorDecorator,
  multi_asset_sensor: sensorDecorator,
  run_status_sensor: sensorDecorator,
  run_failure_sensor: sensorDecorator,
  freshness_policy_sensor: sensorDecorator,
  SensorDefinition: sensorClass,
  AssetSensorDefinition: sensorClass,
  MultiAssetSensorDefinition: sensorClass,
  RunStatusSensorDefinition: sensorClass,
  AutomationConditionSensorDefinition: sensorClass,
  build_sensor_for_freshness_checks: sensorNamed("freshness_checks_sensor"),
  make_email_on_run_failure_sensor: sensorNamed("email_on_run_failure"),

  Definitions: makeDefinitions,
  create_repository_using_definitions_args: (run, call) =>
    makeDefinitions(run, {
      ...call,
      args: call.args.filter(({ name }, index) => (name ? name !== "name" : index > 0)),
    }),
  "Definitions.merge": mergeDefinitions,
  definitions: decorator(lazyDefinitions),
  repository: decorator(makeRepository),
  ...eachOf(moduleFinders, (source) => `load_assets_from_${source}`, loadAssets),
  ...eachOf(moduleFinders, (source) => `load_asset_checks_from_${source}`, loadChecks),
  ...eachOf(moduleFinders, (source) => `load_definitions_from_${source}`, loadDefinitions),
  find_modules_in_package: findModulesInPackage,
  load_defs: loadDefs,
  load_from_defs_folder: loadFromDefsFolder,
};

export const dagsterCallables: Models = within("dagster", core);

export const dagsterBehaviours: Behaviours = {
  key: keyBehaviour,
  spec: specBehaviour,
  assets: assetsBehaviour,
  partitions: partitionsBehaviour,
  op: nodeBehaviour,
  graph: nodeBehaviour,
  invocable: invocableBehaviour,
  output: outputBehaviour,
  hook: hookBehaviour,
  job: jobBehaviour,
  "asset-job": assetJobBehaviour,
  selection: selectionBehaviour,
  schedule: instigatorBehaviour,
  sensor: instigatorBehaviour,
  resource: resourceBehaviour,
  definitions: definitionsBehaviour,
};
