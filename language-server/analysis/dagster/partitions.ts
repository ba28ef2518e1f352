/** Partition definitions: their kind, and a few words about them. */
import type { Partitioning } from "../../../common/model/graph.ts";
import type { Behaviour } from "../evaluator/evaluator.ts";
import { given, isWhole, itemsOf, namedEntries, stringOf, stringsOf } from "../evaluator/read.ts";
import { native, none, type Model, type Value } from "../evaluator/values.ts";
import type { Place } from "../syntax/source.ts";
import type { Partitions } from "./model.ts";
import { decorator, define, made } from "./modelling.ts";
import { dateOf } from "./time-windows.ts";

export const partitionForms: Record<string, Partitioning["kind"]> = {
  HourlyPartitionsDefinition: "hourly",
  DailyPartitionsDefinition: "daily",
  WeeklyPartitionsDefinition: "weekly",
  MonthlyPartitionsDefinition: "monthly",
  TimeWindowPartitionsDefinition: "time",
  StaticPartitionsDefinition: "static",
  DynamicPartitionsDefinition: "dynamic",
  MultiPartitionsDefinition: "multi",
};

export const makePartitions =
  (form: Partitioning["kind"]): Model =>
  (run, call) =>
    define(run, { kind: "partitions", ...made(call), form });

/** `@daily_partitioned_config` and its like. The result stands for the config and its partitions. */
export const partitionedConfig = (form: Partitioning["kind"]): Model =>
  decorator((run, call, fn) => define(run, { kind: "partitions", ...made(call, fn), form }));

export const partitionsBehaviour: Behaviour<Partitions> = {
  types: ({ form }) => [
    "PartitionsDefinition",
    ...Object.keys(partitionForms).filter((name) => partitionForms[name] === form),
    ...(form.endsWith("ly") ? ["TimeWindowPartitionsDefinition"] : []),
  ],
  attribute(_, self, name, at) {
    if (name === "partitions_def") return self;
    if (name === "create_schedule_definition") return scheduleFactory(self, at);
    if (name === "name" && self.form === "dynamic") return given(self.call, "name") ?? none(at);
    const keys =
      name === "get_partition_keys" && self.form === "static"
        ? given(self.call, "partition_keys", 0)
        : undefined;
    return keys && native(() => keys, at);
  },
};

export function describePartitions(value: Value): Partitioning {
  if (value.kind === "partitions") return { kind: value.form, summary: summaryOf(value) };
  const bases = value.kind === "instance" ? value.class.externalBases : [];
  const kind = bases.map((base) => partitionForms[base.replace("dagster.", "")]).find(Boolean);
  return { kind: kind ?? "unknown", summary: kind ?? "partitions that cannot be read from source" };
}

// More keys than this are given as a count.
const maxListedKeys = 4;

function summaryOf({ form, call, set }: Partitions): string {
  if (set && form === "static") return ["partition set", set.name].filter(Boolean).join(" ");
  if (form === "static") {
    const keys = given(call, "partition_keys", 0);
    if (!isWhole(keys)) return "static";
    const { length } = itemsOf(keys);
    return length > maxListedKeys
      ? `${length} static keys`
      : `static: ${stringsOf(keys).join(", ")}`;
  }
  if (form === "dynamic")
    return ["dynamic", stringOf(given(call, "name"))].filter(Boolean).join(": ");
  if (form === "multi")
    return (
      namedEntries(given(call, "partitions_defs", 0))
        .map(({ name }) => name)
        .join(" × ") || "multi"
    );
  const start = dateOf(given(call, form === "time" ? "start" : "start_date", set ? 1 : 0));
  const zone = given(call, set ? "execution_timezone" : "timezone");
  const period =
    form === "time" ? (stringOf(given(call, "cron_schedule")) ?? "time windows") : form;
  const zoneName = zone ? stringOf(zone) : "UTC";
  return [period, start && `from ${start}`, zoneName && `(${zoneName})`].filter(Boolean).join(" ");
}

/** A partition set's `create_schedule_definition`. */
function scheduleFactory(partitionSet: Partitions, at: Place): Value {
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
