/** The keywords that Dagster's callables take, in any release that Daglens supports. */
import { nearest } from "../../../common/model/nearest.ts";
import type { Call } from "../../analysis/evaluator/values.ts";
import { spanOf } from "../../analysis/syntax/source.ts";
import { didYouMean, finding, type Finding } from "../core/finding.ts";
import type { Sources } from "../core/sources.ts";

const listed: Record<string, string> = {
  asset: `compute_fn name key_prefix ins deps metadata tags description config_schema
    required_resource_keys resource_defs hooks io_manager_def io_manager_key dagster_type
    partitions_def op_tags group_name output_required automation_condition freshness_policy
    backfill_policy retry_policy code_version key check_specs owners kinds pool is_virtual
    compute_kind legacy_freshness_policy auto_materialize_policy non_argument_deps`,
  multi_asset: `outs name ins deps description config_schema required_resource_keys
    internal_asset_deps partitions_def hooks backfill_policy op_tags can_subset
    resource_defs group_name retry_policy code_version specs check_specs pool
    allow_arbitrary_check_specs compute_kind non_argument_deps`,
  graph_asset: `compose_fn name description ins config key_prefix group_name partitions_def
    hooks metadata tags owners automation_condition backfill_policy resource_defs
    check_specs code_version key kinds auto_materialize_policy legacy_freshness_policy
    freshness_policy`,
  graph_multi_asset: `outs name ins partitions_def hooks backfill_policy group_name
    can_subset resource_defs check_specs config`,
  observable_source_asset: `observe_fn key name key_prefix metadata io_manager_key
    io_manager_def description group_name required_resource_keys resource_defs
    partitions_def automation_condition op_tags tags freshness_policy
    auto_observe_interval_minutes legacy_freshness_policy`,
  asset_check: `asset name description blocking additional_ins additional_deps
    required_resource_keys resource_defs config_schema compute_kind op_tags retry_policy
    metadata automation_condition pool partitions_def`,
  multi_asset_check: `name specs description can_subset compute_kind op_tags resource_defs
    required_resource_keys retry_policy config_schema ins pool`,
  op: `compute_fn name description ins out config_schema required_resource_keys tags version
    retry_policy code_version pool input_defs output_defs`,
  graph: `compose_fn name description input_defs output_defs ins out tags config`,
  job: `compose_fn name description resource_defs config tags run_tags metadata logger_defs
    executor_def hooks op_retry_policy partitions_def input_values owners`,
  define_asset_job: `name selection config description tags run_tags metadata partitions_def
    executor_def hooks op_retry_policy owners automation_condition`,
  sensor: `job_name name minimum_interval_seconds description job jobs default_status
    asset_selection required_resource_keys tags metadata target owners pipeline_name
    solid_selection mode`,
  schedule: `cron_schedule job_name name tags tags_fn metadata should_execute
    environment_vars execution_timezone description job default_status
    required_resource_keys target owners pipeline_name solid_selection mode`,
  asset_sensor: `asset_key job_name name minimum_interval_seconds description job jobs
    default_status required_resource_keys tags metadata`,
  multi_asset_sensor: `monitored_assets job_name name minimum_interval_seconds description
    job jobs default_status request_assets required_resource_keys tags metadata`,
  run_status_sensor: `run_status name minimum_interval_seconds description monitored_jobs
    job_selection monitor_all_code_locations default_status request_job request_jobs
    monitor_all_repositories tags metadata`,
  run_failure_sensor: `name minimum_interval_seconds description monitored_jobs job_selection
    monitor_all_code_locations default_status request_job request_jobs
    monitor_all_repositories tags metadata`,
  ScheduleDefinition: `name cron_schedule job_name run_config run_config_fn tags tags_fn
    metadata should_execute environment_vars execution_timezone execution_fn description job
    default_status required_resource_keys target owners pipeline_name solid_selection mode`,
  build_schedule_from_partitioned_job: `job description name minute_of_hour hour_of_day
    day_of_week day_of_month default_status tags cron_schedule execution_timezone metadata
    owners`,
  AssetSpec: `key deps description metadata skippable group_name code_version
    automation_condition owners tags kinds partitions_def freshness_policy is_virtual
    auto_materialize_policy legacy_freshness_policy`,
  AssetIn: `key metadata key_prefix input_manager_key partition_mapping dagster_type`,
  AssetOut: `key_prefix key dagster_type description is_required io_manager_key metadata
    group_name code_version automation_condition backfill_policy owners tags kinds
    freshness_policy is_virtual auto_materialize_policy legacy_freshness_policy`,
  AssetDep: `asset partition_mapping metadata`,
  AssetCheckSpec: `name asset description additional_deps blocking metadata
    automation_condition partitions_def`,
  In: `dagster_type description default_value metadata asset_key asset_partitions
    input_manager_key root_manager_key`,
  Out: `dagster_type description is_required io_manager_key metadata code_version name
    asset_key asset_partitions`,
  Definitions: `assets schedules sensors jobs resources executor loggers asset_checks
    metadata component_tree`,
  RetryPolicy: `max_retries delay backoff jitter`,
  DailyPartitionsDefinition: `start_date end_date minute_offset hour_offset timezone fmt
    end_offset exclusions cron_schedule`,
  HourlyPartitionsDefinition: `start_date end_date minute_offset timezone fmt end_offset
    exclusions cron_schedule`,
  WeeklyPartitionsDefinition: `start_date end_date minute_offset hour_offset day_offset
    timezone fmt end_offset exclusions cron_schedule`,
  MonthlyPartitionsDefinition: `start_date end_date minute_offset hour_offset day_offset
    timezone fmt end_offset exclusions cron_schedule`,
};

export const keywords: ReadonlyMap<string, string[]> = new Map(
  Object.entries(listed).map(([name, words]) => [`dagster.${name}`, words.split(/\s+/)]),
);

const dropsUnknown = /PartitionsDefinition$|observable_source_asset$/;

/** A later release may add keywords, so only one that looks like a slip for a known one is marked. */
export function unknownKeywords(sources: Sources, call: Call): Finding[] {
  const known = keywords.get(call.name);
  if (!known) return [];
  return call.args.flatMap(({ name, nameAt, at }) => {
    if (name === undefined || known.includes(name)) return [];
    // Beside the keyword that it resembles, it is no slip for that one.
    const unused = known.filter((each) => !call.args.some((other) => other.name === each));
    const meant = nearest(name, unused) ?? unused.find((each) => each.startsWith(`${name}_`));
    if (meant === undefined) return [];
    const message = `\`${call.name.replace("dagster.", "")}\` has no argument \`${name}\`.${didYouMean(meant)}`;
    const fix = nameAt && sources.rename(spanOf(nameAt), name, meant);
    return dropsUnknown.test(call.name)
      ? finding(
          "ignored-config-argument",
          nameAt ?? at,
          `${message} As it is, it has no effect.`,
          fix,
        )
      : finding("unknown-argument", nameAt ?? at, message, fix);
  });
}
