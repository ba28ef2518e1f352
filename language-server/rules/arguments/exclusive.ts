/** Arguments that Dagster takes one at a time. */
import { listNames } from "../../../common/model/config/describe.ts";
import { isResourceClass } from "../../analysis/config/annotations.ts";
import type { Definition } from "../../analysis/dagster/model.ts";
import { roleOf } from "../../analysis/dagster/parameters.ts";
import { argumentOf } from "../../analysis/evaluator/read.ts";
import type { Call } from "../../analysis/evaluator/values.ts";
import { finding, type Finding } from "../core/finding.ts";
import { isNonEmpty } from "./classes.ts";

const sensorTargets = "job jobs job_name target asset_selection";
const scheduleTargets = "job job_name target";
const monitored = "monitored_jobs monitor_all_code_locations";
const ownKey = ["key name", "key key_prefix"];

/** For each callable, the groups of keywords of which only one may be given. */
const groups: Record<string, string[] | undefined> = {
  "dagster.asset": [
    ...ownKey,
    "kinds compute_kind",
    "automation_condition auto_materialize_policy",
    "io_manager_key io_manager_def",
    "deps non_argument_deps",
  ],
  "dagster.graph_asset": ownKey,
  "dagster.observable_source_asset": ownKey,
  "dagster.multi_asset": [
    "specs outs",
    "specs deps",
    "specs internal_asset_deps",
    "deps non_argument_deps",
  ],
  "dagster.AssetIn": ["key key_prefix"],
  "dagster.AssetOut": ["key key_prefix"],
  "dagster.DynamicPartitionsDefinition": ["name partition_fn"],
  "dagster.TimeWindowPartitionsDefinition": [
    "schedule_type",
    "minute_offset",
    "hour_offset",
    "day_offset",
  ].map((name) => `cron_schedule ${name}`),
  "dagster.build_schedule_from_partitioned_job": ["day_of_week day_of_month"],
  "dagster.run_status_sensor": [monitored],
  "dagster.run_failure_sensor": [monitored],
  "dagster.sensor": [sensorTargets],
  "dagster.SensorDefinition": [sensorTargets],
  "dagster.schedule": [scheduleTargets, "tags tags_fn"],
  "dagster.ScheduleDefinition": [
    scheduleTargets,
    "tags tags_fn",
    "run_config run_config_fn",
    "execution_fn run_config",
    "execution_fn run_config_fn",
    "execution_fn tags_fn",
    "execution_fn should_execute",
  ],
};

export function exclusiveArguments(call: Call): Finding[] {
  return (groups[call.name] ?? []).flatMap((group) => {
    const names = group.split(" ").filter((name) => isNonEmpty(argumentOf(call, name)?.value));
    const last = call.args.findLast(({ name }) => name !== undefined && names.includes(name));
    if (names.length < 2 || !last) return [];
    const message = `${listNames(names, "and")} cannot be given together. Keep one.`;
    return finding("exclusive-arguments", last.nameAt ?? last.at, message);
  });
}

const readsParameters = /^dagster\.(op|asset|multi_asset|sensor|schedule)$/;

/** Resources and config are declared either by parameters or in the decorator. */
export function argumentsBesideParameters({ call, fn }: Definition): Finding[] {
  if (!fn || fn.obscured || !readsParameters.test(call.name)) return [];
  const clash = (keyword: string, parameter: string | undefined): Finding[] => {
    const argument = argumentOf(call, keyword);
    if (parameter === undefined || !argument || !isNonEmpty(argument.value)) return [];
    const message = `\`${keyword}\` cannot be given to a function that takes \`${parameter}\` as a parameter. Use one of the two ways for all.`;
    return [finding("exclusive-arguments", argument.nameAt ?? argument.at, message)];
  };
  // A library's class is taken for a resource by its name, which is not sure enough here.
  const resource = fn.parameters.find(
    (parameter, index) =>
      roleOf(parameter, index) === "resource" &&
      (parameter.annotation?.kind === "generic" || isResourceClass(parameter.annotation)) &&
      !fn.closure.module.parsed.postponesAnnotations,
  );
  const config = fn.parameters.find(({ name }) => name === "config");
  return [
    ...clash("required_resource_keys", resource?.name),
    ...clash("config_schema", config?.name),
  ];
}
