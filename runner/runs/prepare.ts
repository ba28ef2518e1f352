/** Turns a request into a plan, or into a refusal that names the cause. Nothing is recorded here. */
import { isDeepStrictEqual } from "node:util";
import { asErrors, checkConfig } from "../../common/model/config/validate.ts";
import { fromJson } from "../../common/model/config/value.ts";
import type { JsonObject } from "../../common/model/json.ts";
import { partitionTags } from "../../common/model/partitions.ts";
import type { RunSpec, Selection } from "../../common/model/run.ts";
import { ProblemError, refusal } from "../../common/protocol/problem-error.ts";
import type { Plan, Target } from "../python/contract/runs.ts";
import type { LoadedDefinitions } from "../python/roles.ts";
import { nestedFanOut } from "../scheduler/plan.ts";
import { unappliedRules } from "./instance-rules.ts";

export interface Prepared {
  /** The request with "latest" settled, so that it can be repeated. */
  spec: RunSpec;
  target: Target;
  plan: Plan;
  whole: boolean;
  notices: string[];
  /** It has the config of an earlier run, and its files say something else by now. */
  isPinned?: boolean;
}

/** `pinned` is the config that the request came to earlier, whatever its files say by now. */
export async function prepare(
  definitions: LoadedDefinitions,
  request: RunSpec,
  pinned?: JsonObject,
): Promise<Prepared> {
  let { selection } = request;
  const target = await definitions.call("select", { selection, partition: request.partition });
  refuseOtherPartition(target, request.tags);
  if (selection.kind === "assets" || selection.kind === "query") {
    const { missingUpstream } = selection;
    selection = {
      kind: "assets",
      keys: target.assets ?? [],
      missingUpstream,
      checks: target.checks,
    };
  }
  // In Dagster 0.11 an asset is built by part of a pipeline, and the run counts for that.
  if (selection.kind === "assets" && target.mode) {
    const { job: name, repository, ops, mode, partitionSet } = target;
    selection = { kind: "job", name, repository, ops, mode, partitionSet };
  }

  const config = await configOf(definitions, request, pinned);
  const plan = await planWithValidConfig(definitions, target, config);
  if (target.job.startsWith("__")) {
    const { job: name, repository } = target;
    await refuseUnknownOps(definitions, { kind: "job", name, repository }, plan);
  }
  const nested = nestedFanOut(plan.steps);
  if (nested) throw refusal("nested-fan-out", { step: nested.replace("[?]", "") });
  if (plan.steps.length === 0) throw refusal("empty-selection");

  const notices = unappliedRules(plan.instance, { ...plan.tags, ...request.tags });
  const { name, inMemory, remote } = plan.executor;
  if (name !== "in_process" && name !== "multiprocess" && (!remote || inMemory)) {
    notices.push(`The job asks for the ${name} executor. Its steps run on this machine instead.`);
  }
  if (selection.kind === "job") selection = { ...selection, name: target.job };
  const spec = {
    ...request,
    selection,
    partition: await settledPartition(definitions, target, request),
  };
  return {
    spec,
    target,
    plan,
    whole: name === "in_process" || inMemory,
    notices,
    isPinned: config !== request,
  };
}

/** Dagster lets such a tag win, so the steps would build another partition than the one on show. */
function refuseOtherPartition({ partition }: Target, tags: RunSpec["tags"] = {}): void {
  if (!partition) return;
  const chosen =
    partition.kind === "key" ? [partition.key] : [undefined, partition.from, partition.to];
  const tag = partitionTags.find((name, at) => name in tags && tags[name] !== chosen[at]);
  if (tag) throw refusal("conflicting-partition-tag", { tag });
}

/** The job that Dagster makes of all assets passes over the config of ops that it does not have. */
export async function refuseUnknownOps(
  definitions: LoadedDefinitions,
  selection: Selection,
  { config, steps }: Pick<Plan, "config" | "steps">,
): Promise<void> {
  const planned = new Set(steps.map(({ key }) => key.split(/[.[]/)[0]));
  const others = Object.keys(config.ops ?? {}).filter((name) => !planned.has(name));
  const known = others.length > 0 ? await definitions.call("opNames", { selection }) : [];
  const unknown = others.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const owner = selection.kind === "job" ? "asset" : "selected asset";
  throw refusal(
    "config-for-unknown-op",
    { op: unknown, owner },
    { given: unknown, choices: known },
  );
}

type Config = Pick<RunSpec, "config" | "configFiles">;

/** Files that still say the same are read again, since JSON cannot hold all that YAML can. */
async function configOf(
  definitions: LoadedDefinitions,
  request: Config,
  pinned?: JsonObject,
): Promise<Config> {
  const { config, configFiles: files } = request;
  if (!pinned) return request;
  const now =
    files?.length && (await definitions.call("readConfig", { config, files }).catch(() => 0));
  return isDeepStrictEqual(now, pinned) ? request : { config: pinned };
}

export async function settledPartition(
  definitions: LoadedDefinitions,
  target: Target,
  { selection, partition }: RunSpec,
): Promise<RunSpec["partition"]> {
  if (partition?.kind !== "range") return target.partition;
  const { from, to } = partition;
  return {
    ...partition,
    keys: await definitions.call("keysInRange", { selection, first: from, last: to }),
  };
}

/** Dagster's verdict stands. Our validator words it better, and adds Pydantic's limits. */
async function planWithValidConfig(
  definitions: LoadedDefinitions,
  target: Target,
  spec: Config,
): Promise<Plan> {
  const plan = await definitions.call("plan", {
    target,
    config: spec.config,
    files: spec.configFiles,
  });
  if ("steps" in plan && Object.keys(plan.config).length === 0) return plan;

  const { schema } = await definitions.call("configSchema", { target });
  const findings = checkConfig(schema, fromJson(plan.config));
  if ("steps" in plan) {
    const errors = asErrors(findings.filter(({ kind }) => kind === "broken-constraint"));
    if (errors.length === 0) return plan;
    throw new ProblemError({ kind: "bad-config", errors });
  }
  const errors = findings.length > 0 ? asErrors(findings) : plan.errors;
  throw new ProblemError({ kind: "bad-config", errors });
}
