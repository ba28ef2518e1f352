/** Turns a request into a plan, or into a refusal that names the cause. Nothing is recorded here. */
import { asErrors, checkConfig } from "../../common/model/config/validate.ts";
import { fromJson } from "../../common/model/config/value.ts";
import type { Graph } from "../../common/model/graph.ts";
import type { RunSpec } from "../../common/model/run.ts";
import { ProblemError, refusal } from "../problem-error.ts";
import type { Plan, Target } from "../python/contract/calls.ts";
import type { Worker } from "../python/worker.ts";
import { nestedFanOut } from "../scheduler/plan.ts";
import { missingUpstream } from "./missing-upstream.ts";

export interface Prepared {
  /** The request with "latest" and "missing upstream" settled, so that it can be repeated. */
  spec: RunSpec;
  target: Target;
  plan: Plan;
  whole: boolean;
  notices: string[];
}

export async function prepare(host: Worker, graph: Graph, request: RunSpec): Promise<Prepared> {
  const notices: string[] = [];
  let { selection } = request;
  let target = await host.call("select", { selection, partition: request.partition });
  if (selection.kind === "assets" || selection.kind === "query") {
    const given = target.assets ?? [];
    const added = selection.missingUpstream ? await missingUpstream(host, graph, target) : [];
    const runnable = added.filter(({ fits }) => fits).map(({ key }) => key);
    for (const { key } of added.filter(({ fits }) => !fits)) {
      notices.push(`${key} has never been materialized. Its partitions need a run of their own.`);
    }
    selection = { kind: "assets", keys: [...runnable, ...given] };
    if (runnable.length > 0) {
      target = await host.call("select", { selection, partition: target.partition });
    }
  }
  // In Dagster 0.11 an asset is built by part of a pipeline, and the run counts for that.
  if (selection.kind === "assets" && target.mode) {
    const { job: name, repository, ops, mode, partitionSet } = target;
    selection = { kind: "job", name, repository, ops, mode, partitionSet };
  }

  const plan = await planWithValidConfig(host, target, request);
  const nested = nestedFanOut(plan.steps);
  if (nested) {
    throw refusal(
      `${nested.replace("[?]", "")} has a dynamic output, but is itself mapped over one. ` +
        "Dagster cannot nest fan-outs: collect the first before starting the second.",
    );
  }
  if (plan.steps.length === 0) throw refusal("The selection has no steps to run.");

  const { name, inMemory, remote } = plan.executor;
  if (name !== "in_process" && name !== "multiprocess" && (!remote || inMemory)) {
    notices.push(`The job asks for the ${name} executor. Its steps run on this machine instead.`);
  }
  if (selection.kind === "job") selection = { ...selection, name: target.job };
  const spec = { ...request, selection, partition: await settledPartition(host, target, request) };
  return { spec, target, plan, whole: name === "in_process" || inMemory, notices };
}

async function settledPartition(
  host: Worker,
  target: Target,
  { selection, partition }: RunSpec,
): Promise<RunSpec["partition"]> {
  if (partition?.kind !== "range") return target.partition;
  const { from, to } = partition;
  return { ...partition, keys: await host.call("keysInRange", { selection, from, to }) };
}

/** Dagster's verdict stands. Our validator words it better, and adds Pydantic's limits. */
async function planWithValidConfig(host: Worker, target: Target, spec: RunSpec): Promise<Plan> {
  const plan = await host.call("plan", { target, config: spec.config, files: spec.configFiles });
  if ("steps" in plan && Object.keys(plan.config).length === 0) return plan;

  const { schema } = await host.call("configSchema", { target });
  const findings = checkConfig(schema, fromJson(plan.config));
  if ("steps" in plan) {
    const errors = asErrors(findings.filter(({ kind }) => kind === "broken-constraint"));
    if (errors.length === 0) return plan;
    throw new ProblemError({ kind: "bad-config", errors });
  }
  const errors = findings.length > 0 ? asErrors(findings) : plan.errors;
  throw new ProblemError({ kind: "bad-config", errors });
}
