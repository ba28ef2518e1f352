/** The runs that a location's schedules and sensors ask for. */
import { cachedBy } from "../../../common/collections.ts";
import type { Instigator } from "../../analysis/dagster/model.ts";
import type { ResolvedJob } from "../../analysis/dagster/repository.ts";
import { argumentOf, given, stringOf } from "../../analysis/evaluator/read.ts";
import type { Call, FunctionValue, Value } from "../../analysis/evaluator/values.ts";
import type { Place } from "../../analysis/syntax/source.ts";
import type { LocationContext } from "./context.ts";
import { calleePlace } from "./places.ts";

export interface RunRequest {
  instigator: Instigator;
  job: ResolvedJob | undefined;
  /** The `RunRequest`, or for a schedule that builds none, the call that defines the schedule. */
  call: Call;
  /** Absent if it gives none. */
  config: Value | undefined;
  at: Place;
}

export const requestsOf = cachedBy((context: LocationContext): RunRequest[] => {
  const jobs = new Map<Value, ResolvedJob>(
    context.repository.jobs.map((job) => [job.definition, job]),
  );
  return context.repository.instigators.flatMap((instigator) => {
    const targets = instigator.targets.map((target) => jobs.get(target));
    const jobNamed = (name: Value | undefined): ResolvedJob | undefined =>
      name
        ? targets.find((job) => job?.definition.name === (stringOf(name) ?? ""))
        : targets.length === 1
          ? targets[0]
          : undefined;
    return requestsBy(context, instigator).map(({ call, config, at }) => {
      const job = jobNamed(call === instigator.call ? undefined : given(call, "job_name"));
      return { instigator, job, call, config, at };
    });
  });
});

type Request = Pick<RunRequest, "call" | "config" | "at">;

function requestsBy({ analysis }: LocationContext, instigator: Instigator): Request[] {
  const { call, kind } = instigator;
  const written =
    instigator.fn ??
    ["execution_fn", "evaluation_fn", "run_config_fn"].flatMap(
      (name) => given(call, name) ?? [],
    )[0];
  if (!written) {
    const isPlain = /^dagster\.(ScheduleDefinition|build_schedule_from_partitioned_job)$/.test(
      call.name,
    );
    return isPlain && !call.gap
      ? [{ call, config: given(call, "run_config"), at: calleePlace(call) }]
      : [];
  }
  if (!isTraceable(written)) return [];

  const { unit, returns } = analysis.trace(written);
  if (unit.members.some(({ name }) => /^(with_replaced_attrs|_replace)$/.test(name))) return [];
  const built = unit.calls.filter((each) => each.name === "dagster.RunRequest" && !each.gap);
  const configs = kind === "schedule" ? returns.filter(({ value }) => isBareConfig(value)) : [];
  return [
    ...built.map((each) => ({
      call: each,
      config: argumentOf(each, "run_config", 1)?.value,
      at: calleePlace(each),
    })),
    ...configs.map(({ value }) => ({ call, config: value, at: value.at })),
  ];
}

function isTraceable(value: Value): value is FunctionValue {
  return value.kind === "function" && !value.obscured && !value.wrapper;
}

function isBareConfig(value: Value): boolean {
  return value.kind === "dict" || (value.kind === "call" && value.name === "dagster.RunConfig");
}

/** Whether it may run only some of its job's assets or solids. */
export function isNarrowed({ call, instigator }: RunRequest): boolean {
  const narrowing = ["asset_selection", "asset_check_keys", "stale_assets_only"];
  if (instigator.pipeline?.selectsSolids) return true;
  return [call, instigator.call].some((each) => narrowing.some((name) => given(each, name)));
}
