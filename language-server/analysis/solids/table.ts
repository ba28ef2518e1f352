/** The callables of Dagster 0.11 and 0.12 that later versions do not have. */
import { makeNodeInvocation } from "../dagster/dependency-dict.ts";
import { decorator } from "../dagster/modelling.ts";
import { makeResource } from "../dagster/ops.ts";
import type { Model } from "../evaluator/values.ts";
import { within } from "../python/models.ts";
import { constructPipeline, makePipeline } from "./pipelines.ts";
import { makePartitionSet, periodicSchedule, periods } from "./schedules.ts";
import { constructSolid, makeComposite, makeLambdaSolid, makeSolid } from "./solids.ts";

export const solidsCallables = within<Model>("dagster", {
  solid: decorator(makeSolid),
  lambda_solid: decorator(makeLambdaSolid),
  composite_solid: decorator(makeComposite),
  pipeline: decorator(makePipeline),
  SolidDefinition: constructSolid,
  PipelineDefinition: constructPipeline,
  SolidInvocation: makeNodeInvocation,
  root_input_manager: decorator(makeResource),
  PartitionSetDefinition: makePartitionSet,
  ...Object.fromEntries(periods.map((period) => [`${period}_schedule`, periodicSchedule(period)])),
});
