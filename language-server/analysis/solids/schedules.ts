/** Partition sets, and the schedules that are made from them. */
import type { Instigator, Partitions } from "../dagster/model.ts";
import { decorator, define, made, nameFrom, returning } from "../dagster/modelling.ts";
import { allKnown, given, numberOf, stringOf } from "../evaluator/read.ts";
import { native, type Call, type Model, type Value } from "../evaluator/values.ts";
import type { Place } from "../syntax/source.ts";
import type { PipelineTarget } from "./model.ts";

export const periods = ["hourly", "daily", "weekly", "monthly"] as const;
type Period = (typeof periods)[number];

export function pipelineTarget(call: Call, position?: number): PipelineTarget | undefined {
  const name = given(call, "pipeline_name", position);
  return (
    name && {
      name: stringOf(name),
      mode: given(call, "mode") ?? call.gap,
      selectsSolids: !!(given(call, "solid_selection") ?? call.gap),
    }
  );
}

export const makePartitionSet: Model = (run, call) =>
  define(run, {
    kind: "partitions",
    ...made(call, undefined, given(call, "name", 0)?.at),
    form: "static",
    set: { name: nameFrom(call, undefined, 0), pipeline: pipelineTarget(call, 1) },
  });

/** `@daily_schedule` and its like, each of which brings a partition set. */
export const periodicSchedule = (period: Period): Model =>
  decorator((run, call, fn) => {
    const name = nameFrom(call, fn?.name, 2);
    const pipeline = pipelineTarget(call, 0);
    const set = { name: name && `${name}_partitions`, pipeline };
    return define(run, {
      kind: "schedule",
      ...made(call, fn),
      name,
      targets: [],
      assets: [],
      pipeline,
      cron: cronOf(period, call),
      partitionSet: { kind: "partitions", ...made(call), form: period, set },
    });
  });

function cronOf(period: Period, call: Call): string | undefined {
  const numberGiven = (from: Call, name: string, at: number, usual: number): number | undefined => {
    const value = given(from, name, at) ?? from.gap;
    return value ? numberOf(value) : usual;
  };
  const hasDay = period === "weekly" || period === "monthly";
  const time = given(call, "execution_time", hasDay ? 4 : 3) ?? call.gap;
  if (time && (time.kind !== "call" || time.name !== "datetime.time")) return undefined;
  const fields = [
    time ? numberGiven(time, "minute", 1, 0) : 0,
    period === "hourly" ? "*" : time ? numberGiven(time, "hour", 0, 0) : 0,
    period === "monthly" ? numberGiven(call, "execution_day_of_month", 3, 1) : "*",
    "*",
    period === "weekly" ? numberGiven(call, "execution_day_of_week", 3, 0) : "*",
  ];
  return allKnown(fields) ? fields.join(" ") : undefined;
}

/** The partition set's `create_schedule_definition`. */
export function scheduleFactory(partitionSet: Partitions, at: Place): Value {
  return native((run, call) => {
    const name = given(call, "schedule_name", 0);
    return define(run, {
      kind: "schedule",
      ...made(call, undefined, name?.at),
      name: stringOf(name),
      targets: [],
      assets: [],
      pipeline: partitionSet.set?.pipeline,
      cron: stringOf(given(call, "cron_schedule", 1)),
      partitionSet,
    });
  }, at);
}

export function partitionSetGetter({ partitionSet }: Instigator, at: Place): Value | undefined {
  return partitionSet && returning(partitionSet, at);
}
