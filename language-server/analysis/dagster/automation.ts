/** Asset jobs, and the schedules and sensors that launch jobs. */
import type { Behaviour, Evaluator } from "../evaluator/evaluator.ts";
import { given, stringOf } from "../evaluator/read.ts";
import { isSequence } from "../evaluator/values.ts";
import type { Call, FunctionValue, Model, Value } from "../evaluator/values.ts";
import type { AssetJob, Instigator } from "./model.ts";
import {
  decorator,
  define,
  itemsGiven,
  made,
  nameAttribute,
  nameFrom,
  returning,
  withGap,
  withKeywords,
} from "./modelling.ts";
import { pipelineTarget } from "./pipeline-model.ts";
import { selectionOf } from "./selections.ts";

const assetJobKeywords =
  "name selection config description tags run_tags metadata partitions_def executor_def hooks".split(
    " ",
  );

export const makeAssetJob: Model = (run, written) => {
  const call = withKeywords(written, assetJobKeywords);
  const config = given(call, "config");
  return define(run, {
    kind: "asset-job",
    ...made(call, undefined, given(call, "name")?.at),
    name: nameFrom(call, undefined),
    selection: selectionOf(run, given(call, "selection") ?? call.gap, call.at),
    partitions:
      given(call, "partitions_def") ?? (config?.kind === "partitions" ? config : undefined),
  });
};

export const assetJobBehaviour: Behaviour<AssetJob> = {
  types: () => ["UnresolvedAssetJobDefinition"],
  attribute(_, self, name, at) {
    if (name === "name") return nameAttribute(self, at);
    if (name === "selection") return self.selection;
    return name === "partitions_def" ? self.partitions : undefined;
  },
};

interface Form {
  kind: Instigator["kind"];
  /** Where `name` and `job` may be given by position. */
  namePosition?: number;
  jobPosition?: number;
  /** Dagster 0.11 and 0.12 take `pipeline_name` here. */
  pipelinePosition?: number;
  defaultName?: string;
}

export const instigatorDecorator = (form: Form): Model =>
  decorator((run, call, fn) => newInstigator(run, form, call, fn));

export const instigatorConstructor =
  (form: Form): Model =>
  (run, call) =>
    newInstigator(run, form, call, undefined);

/** A factory whose sensor has this name unless it is given another. */
export const sensorNamed = (defaultName: string): Model =>
  instigatorConstructor({ kind: "sensor", defaultName });

function newInstigator(
  run: Evaluator,
  form: Form,
  call: Call,
  decorated: FunctionValue | undefined,
): Instigator {
  const body = given(call, "execution_fn") ?? given(call, "evaluation_fn");
  const targets: Value[] = [];
  const assets: Value[] = [];
  const single =
    given(call, "job", form.jobPosition) ??
    given(call, "request_job") ??
    given(call, "target") ??
    given(call, "asset_selection");
  const several = ["jobs", "request_jobs"].flatMap((name) =>
    given(call, name) ? withGap(itemsGiven(run, call, name)) : [],
  );
  for (const target of single ? [single] : several) {
    if (target.kind === "graph")
      targets.push(
        define(run, {
          kind: "job",
          ...made(call),
          at: target.at,
          name: target.name,
          graph: target,
        }),
      );
    else if (["selection", "assets", "str"].includes(target.kind) || isSequence(target)) {
      targets.push({
        kind: "asset-job",
        ...made(call),
        name: undefined,
        selection: selectionOf(run, target, call.at),
      });
      if (given(call, "target"))
        assets.push(
          ...(isSequence(target) ? target.items : [target]).filter(({ kind }) => kind === "assets"),
        );
    } else targets.push(target);
  }
  const jobName = jobNameOf(targets[0]) ?? stringOf(given(call, "job_name"));
  const afterJob =
    form.kind === "schedule" && jobName !== undefined ? `${jobName}_schedule` : undefined;
  const bodyName = form.kind === "sensor" && body?.kind === "function" ? body.name : undefined;
  const fallback = decorated ? decorated.name : (form.defaultName ?? afterJob ?? bodyName);
  return define(run, {
    kind: form.kind,
    ...made(call, decorated, given(call, "name", form.namePosition)?.at),
    fn: decorated ?? (body?.kind === "function" ? body : undefined),
    name: nameFrom(call, fallback, form.namePosition),
    targets,
    assets,
    pipeline: single ? undefined : pipelineTarget(call, form.pipelinePosition),
  });
}

export function jobNameOf(job: Value | undefined): string | undefined {
  return job?.kind === "job" || job?.kind === "asset-job" ? job.name : undefined;
}

export const instigatorBehaviour: Behaviour<Instigator> = {
  types: ({ kind }) => [kind === "schedule" ? "ScheduleDefinition" : "SensorDefinition"],
  attribute(_, self, name, at) {
    if (name === "name") return nameAttribute(self, at);
    if (name === "get_partition_set") return self.partitionSet && returning(self.partitionSet, at);
    if (name === "job") return self.targets[0];
    return name === "with_attributes" ? returning(self, at) : undefined;
  },
};
