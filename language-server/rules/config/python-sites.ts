/** Finds config that is written in Python, and pairs it with its schema. */
import type { ConfigField } from "../../../common/model/config/schema.ts";
import { emptyMapping, type ConfigValue } from "../../../common/model/config/value.ts";
import { resolvePath } from "../../../common/project/paths.ts";
import { isConfigClass } from "../../analysis/config/annotations.ts";
import { classSchema } from "../../analysis/config/class-schema.ts";
import { constructorConfig } from "../../analysis/config/constructor.ts";
import { declaredConfig, partialResource } from "../../analysis/config/definition-config.ts";
import { optional, shape } from "../../analysis/config/fields.ts";
import { configMapping } from "../../analysis/config/node-schema.ts";
import { modelOf } from "../../analysis/config/pydantic.ts";
import { configFilesOf, runConfigOf } from "../../analysis/config/run-config.ts";
import type { ReadConfigFile } from "../../analysis/config/run-config.ts";
import { launchSchema, runSchema } from "../../analysis/config/run-schema.ts";
import {
  boundJob,
  pipelineRun,
  unboundJob,
  type Runnable,
} from "../../analysis/config/runnable.ts";
import { configValueOf, keyAt } from "../../analysis/config/values.ts";
import type { AssetJob, Op, OpJob, ResourceDefinition } from "../../analysis/dagster/model.ts";
import { argumentOf, stringOf } from "../../analysis/evaluator/read.ts";
import type { Trace } from "../../analysis/evaluator/unit.ts";
import type { Call, Value } from "../../analysis/evaluator/values.ts";
import { spanOf, type Place } from "../../analysis/syntax/source.ts";
import type { LocationContext } from "../core/context.ts";
import { calleePlace } from "../core/places.ts";
import { isNarrowed, requestsOf } from "../core/requests.ts";
import { launchedBy } from "./launches.ts";
import type { ConfigSite } from "./site.ts";

/** Each job's own `config=`. An op job can be judged before it is added to the definitions. */
export function jobSites(
  { analysis, repository, readConfigFile }: LocationContext,
  opJobs: OpJob[],
): ConfigSite[] {
  const ownSite = (job: OpJob | AssetJob, runnable: () => Runnable): ConfigSite[] => {
    const config = argumentOf(job.call, "config");
    if (!config) return [];
    const fn =
      config.value.kind === "partitions"
        ? config.value.fn
        : configMapping(config.value) && config.value;
    if (fn?.kind === "function")
      return returnedSites(analysis.trace(fn), runnable(), readConfigFile);
    const value = runConfigOf(config.value, readConfigFile);
    // Dagster takes an empty config for none.
    const isWhole = value.kind === "mapping" && value.entries.length > 0;
    const files = config.value.kind === "call" ? configFilesOf(config.value) : undefined;
    const yamlFiles = files?.map((file) => resolvePath(analysis.location.root, file));
    return [
      {
        type: runSchema(runnable()),
        value,
        span: spanOf(config.nameAt ?? config.at),
        completeFromDepth: isWhole ? 0 : Infinity,
        yamlFiles,
      },
    ];
  };
  const bound = new Set(repository.jobs.map(({ definition }) => definition.call));
  return [
    ...repository.jobs.flatMap((job) => ownSite(job.definition, () => boundJob(repository, job))),
    ...opJobs.flatMap((job) => (bound.has(job.call) ? [] : ownSite(job, () => unboundJob(job)))),
  ];
}

/** What a config mapping or a partitioned config returns is the run's whole config. */
function returnedSites(
  { returns }: Trace,
  runnable: Runnable,
  readFile: ReadConfigFile,
): ConfigSite[] {
  return returns.map(({ value }) => ({
    type: runSchema(runnable),
    value: runConfigOf(value, readFile),
    span: spanOf(calleePlace(value)),
  }));
}

/** The config of each run that a schedule or sensor asks for. */
export function requestSites(context: LocationContext): ConfigSite[] {
  return requestsOf(context).flatMap((request) => {
    const { job, call, config, at } = request;
    if (!job) return [];
    const target = request.instigator.pipeline;
    const runnable =
      target && job.definition.kind === "job"
        ? pipelineRun(job.definition, stringOf(target.mode), target.selectsSolids)
        : boundJob(context.repository, job);
    const site = launchSite(
      runnable,
      { call, config, at, isWhole: !isNarrowed(request) },
      context.readConfigFile,
    );
    return call.name.endsWith("partitioned_job") ? { ...site, bareCall: undefined } : site;
  });
}

export function launchSites(call: Call, readConfigFile: ReadConfigFile): ConfigSite[] {
  const launch = launchedBy(call);
  if (!launch) return [];
  const { runnable, config, isWhole } = launch;
  return [
    launchSite(
      runnable,
      { call, config: config?.value, at: calleePlace(call), isWhole },
      readConfigFile,
    ),
  ];
}

function launchSite(
  runnable: Runnable,
  {
    call,
    config,
    at,
    isWhole,
  }: { call: Call; config: Value | undefined; at: Place; isWhole: boolean },
  readConfigFile: ReadConfigFile,
): ConfigSite {
  return {
    type: launchSchema(runnable, readConfigFile),
    value: config ? runConfigOf(config, readConfigFile) : emptyMapping,
    span: spanOf(argumentOf(call, "run_config")?.nameAt ?? at),
    bareCall: config ? undefined : spanOf(call.at),
    completeFromDepth: isWhole ? 0 : Infinity,
  };
}

export function constructorSites(call: Call): ConfigSite[] {
  const partial = partialResource(call);
  const type = partial ?? call.callee;
  if (!isConfigClass(type)) return [];
  const schema = classSchema(type).type;
  const model = modelOf(type);
  if (schema.kind !== "shape" || !model || model.preprocesses) return [];

  const declared = new Map(model.fields.map((each) => [each.name, each]));
  const fields = schema.fields.map((field): ConfigField => {
    const { required = false, preprocessed } = declared.get(field.name) ?? {};
    if (preprocessed) return { name: field.name, type: { kind: "any" }, required: false };
    return required && !partial && field.type.kind !== "any" ? field : optional(field);
  });
  const parameters = shape(fields, schema.open);
  const field = { name: type.name, type: parameters, required: true };
  return [
    {
      ...namedSite(field, constructorConfig(parameters, call), calleePlace(call)),
      dropsUnknownKeys: true,
    },
  ];
}

export function configuredSites({ configured }: Op | ResourceDefinition): ConfigSite[] {
  const { of, config, call } = configured ?? {};
  if ((of?.kind !== "op" && of?.kind !== "resource") || !call || !config) return [];
  if (config.kind === "instance" || call.guarded) return [];
  return [namedSite(declaredConfig(of).field, configValueOf(config), calleePlace(call))];
}

/** Puts a value under a name, so that messages can call it something. */
function namedSite(field: ConfigField, value: ConfigValue, at: Place): ConfigSite {
  const entries = [{ key: keyAt(field.name, at), value }];
  return {
    type: shape([field]),
    value: { kind: "mapping", entries, complete: true },
    span: spanOf(at),
  };
}
