/** Calls that run something on the spot, as scripts and tests do. */
import { cachedBy, uniqueBy } from "../../../common/collections.ts";
import { boundJob, materialization, unboundJob } from "../../analysis/config/runnable.ts";
import type { Runnable } from "../../analysis/config/runnable.ts";
import type { Definitions } from "../../analysis/dagster/model.ts";
import { resolveRepository } from "../../analysis/dagster/resolve.ts";
import { argumentOf, given, stringOf } from "../../analysis/evaluator/read.ts";
import type { Unit } from "../../analysis/evaluator/unit.ts";
import type { Argument, Call, Value } from "../../analysis/evaluator/values.ts";

export interface Launch {
  runnable: Runnable;
  config: Argument | undefined;
  /** Whether every op runs, with nothing but the run config to supply its config and inputs. */
  isWhole: boolean;
}

export function isMaterialize({ name }: Call): boolean {
  return name === "dagster.materialize" || name === "dagster.materialize_to_memory";
}

export function isPipelineLaunch({ name }: Call): boolean {
  return name === "dagster.execute_pipeline";
}

export function isLaunch(call: Call): boolean {
  return (
    isMaterialize(call) ||
    (call.callee.kind === "member" && call.callee.name === "execute_in_process")
  );
}

/**
 * A dict is seen as it was left at the end, and a test may change it between launches. So of the
 * launches that share one, only the last is judged.
 */
export function judgedLaunches(unit: Unit): Call[] {
  const identity = (call: Call): unknown => {
    const config = configArgument(call)?.value;
    return config?.kind === "dict" && config.epoch.unit === unit ? config : call;
  };
  const launches = unit.calls.filter((call) => isLaunch(call) || isPipelineLaunch(call));
  return uniqueBy(launches.reverse(), identity).filter(({ guarded }) => !guarded);
}

function configArgument(call: Call): Argument | undefined {
  return argumentOf(call, "run_config", isMaterialize(call) || isPipelineLaunch(call) ? 1 : 0);
}

export function launchedBy(call: Call): Launch | undefined {
  if (isMaterialize(call)) {
    return {
      runnable: materialization(call),
      config: configArgument(call),
      isWhole: !call.gap,
    };
  }
  const target = isLaunch(call) && call.callee.kind === "member" ? call.callee.of : undefined;
  const runnable =
    target?.kind === "job" || target?.kind === "graph"
      ? unboundJob(target)
      : target && jobLookedUp(target);
  if (!runnable) return undefined;
  // Resources that the call supplies replace the job's own, schemas and all.
  if (given(call, "resources"))
    Object.assign(runnable, { resources: new Map(), hasUnknownResources: true });
  runnable.mayBeCut = given(call, "op_selection") !== undefined || call.gap !== undefined;
  const isNarrowed = ["op_selection", "asset_selection", "input_values"].some((name) =>
    given(call, name),
  );
  return { runnable, config: configArgument(call), isWhole: !call.gap && !isNarrowed };
}

const repositoryOf = cachedBy((definitions: Definitions) => resolveRepository(definitions, []));

/** `defs.resolve_job_def("name")`, in any of its spellings. */
function jobLookedUp(value: Value): Runnable | undefined {
  if (value.kind !== "call" || value.callee.kind !== "member") return undefined;
  const { of, name: method } = value.callee;
  const name = stringOf(value.args[0]?.value);
  if (
    of.kind !== "definitions" ||
    name === undefined ||
    !/^(resolve_job_def|get_job_def|get_job)$/.test(method)
  )
    return undefined;
  const repository = repositoryOf(of);
  const job = repository.jobs.find(({ definition }) => definition.name === name);
  // A run in this process passes over the executor's config.
  return job && { ...boundJob(repository, job), executor: undefined };
}
