/** Partition sets, and the schedules that are made from them. */
import { decorator, define, made, nameFrom } from "../dagster/modelling.ts";
import { pipelineTarget } from "../dagster/pipeline-model.ts";
import { allKnown, given, numberOf } from "../evaluator/read.ts";
import type { Call, Model } from "../evaluator/values.ts";

export const periods = ["hourly", "daily", "weekly", "monthly"] as const;
type Period = (typeof periods)[number];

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
