/** Where config for a pipeline is written in Python, each with the schema of its mode. */
import { emptyMapping, mergeValues } from "../../../common/model/config/value.ts";
import { resolvePath } from "../../../common/project/paths.ts";
import { runConfigOf, type ReadConfigFile } from "../../analysis/config/run-config.ts";
import { runSchema } from "../../analysis/config/run-schema.ts";
import { pipelineRun } from "../../analysis/config/runnable.ts";
import type { OpJob, Partitions } from "../../analysis/dagster/model.ts";
import type { Preset } from "../../analysis/dagster/pipeline-model.ts";
import { given } from "../../analysis/evaluator/read.ts";
import type { Call, Value } from "../../analysis/evaluator/values.ts";
import { modeNamed } from "../../analysis/solids/pipelines.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import { isPipelineLaunch } from "../config/launches.ts";
import type { ConfigSite } from "../config/site.ts";
import type { LocationContext } from "../core/context.ts";
import { calleePlace } from "../core/places.ts";

export function pipelineSites(context: LocationContext, jobs: OpJob[]): ConfigSite[] {
  return [
    ...jobs.flatMap(
      (job) => job.pipeline?.presets.flatMap((each) => presetSites(context, job, each)) ?? [],
    ),
    ...context.repository.jobs.flatMap(({ definition, partitionSets = [] }) =>
      definition.kind === "job"
        ? partitionSets.flatMap((set) => partitionSites(context, definition, set))
        : [],
    ),
  ];
}

/** A preset with no config of its own is taken to be completed at launch. */
function presetSites(
  { analysis, readConfigFile }: LocationContext,
  job: OpJob,
  preset: Preset,
): ConfigSite[] {
  const { call, config, files, mode, selectsSolids } = preset;
  if (!config) return [];
  const value = files?.map(readConfigFile).reduce(mergeValues, emptyMapping);
  return [
    {
      type: runSchema(pipelineRun(job, mode, selectsSolids)),
      value: value ?? runConfigOf(config, readConfigFile),
      span: spanOf(calleePlace(call)),
      completeFromDepth: selectsSolids ? Infinity : 0,
      yamlFiles: files?.map((file) => resolvePath(analysis.location.root, file)),
    },
  ];
}

function partitionSites(
  { analysis, readConfigFile }: LocationContext,
  job: OpJob,
  { call, set }: Partitions,
): ConfigSite[] {
  const fn = given(call, "run_config_fn_for_partition");
  if (fn?.kind !== "function" || fn.obscured || !set?.pipeline) return [];
  const { mode, selectsSolids } = set.pipeline;
  const name = mode && modeNamed(mode);
  return analysis
    .trace(fn)
    .returns.map(({ value }) => site(job, name, selectsSolids, value, readConfigFile));
}

/** `execute_pipeline`, as scripts and tests call it. */
export function executionSites(call: Call, readConfigFile: ReadConfigFile): ConfigSite[] {
  const [job, config] = [given(call, "pipeline", 0), given(call, "run_config", 1)];
  if (!isPipelineLaunch(call) || job?.kind !== "job" || !job.pipeline || !config || call.gap)
    return [];
  const mode = given(call, "mode", 2);
  const selectsSolids = given(call, "solid_selection") !== undefined;
  return [site(job, mode && modeNamed(mode), selectsSolids, config, readConfigFile)];
}

function site(
  job: OpJob,
  mode: string | undefined,
  selectsSolids: boolean,
  config: Value,
  readConfigFile: ReadConfigFile,
): ConfigSite {
  return {
    type: runSchema(pipelineRun(job, mode, selectsSolids)),
    value: runConfigOf(config, readConfigFile),
    span: spanOf(calleePlace(config)),
    completeFromDepth: selectsSolids ? Infinity : 0,
  };
}
