/** What becomes of each setting of dagster.yaml, and of each of Dagster's own tags on a run. */
import type { Plan } from "../python/contract/runs.ts";

type Tags = Record<string, string>;
type Rules = Plan["instance"];

/** A name covers all that is under it. A setting that is in no list is named as not applied. */
export const settings = {
  honoured: words(`
    freshness storage run_storage event_log_storage schedule_storage local_artifact_storage compute_logs
    defs_state_storage instance_class python_logs secrets concurrency run_retries
    run_queue.max_concurrent_runs run_queue.tag_concurrency_limits
    run_monitoring.enabled run_monitoring.max_runtime_seconds
    run_coordinator.QueuedRunCoordinator run_coordinator.DefaultRunCoordinator
    run_launcher.DefaultRunLauncher`),
  /** These tune Dagster's own servers and daemons, and no run depends on them. */
  meaningless: words(`
    telemetry nux code_servers scheduler retention backfills sensors schedules auto_materialize
    run_queue.dequeue_interval_seconds run_queue.dequeue_use_threads
    run_queue.dequeue_num_workers run_queue.max_user_code_failure_retries
    run_queue.user_code_failure_retry_delay run_queue.block_op_concurrency_limited_runs
    run_monitoring.start_timeout_seconds run_monitoring.cancel_timeout_seconds
    run_monitoring.poll_interval_seconds run_monitoring.cancellation_thread_poll_interval_seconds
    run_monitoring.free_slots_after_run_end_seconds`),
  unapplied: words("run_coordinator run_launcher run_monitoring.max_resume_run_attempts"),
};

export const systemTags = {
  honoured: words(`
    partition partition_set asset_partition_range_start asset_partition_range_end priority
    concurrency_key run_key schedule_name sensor_name scheduled_execution_time parent_run_id
    root_run_id retry_number auto_retry_run_id will_retry failure_reason`),
  withRetries: words("max_retries retry_strategy retry_on_asset_or_op_failure"),
  withMonitoring: words("max_runtime max_runtime_seconds"),
  /** Labels that Dagster writes for its UI and daemons. They are recorded as they are. */
  meaningless: words(`
    asset_evaluation_id auto_materialize auto_observe backfill code_location compute_kind kind pool
    external_job_source from_automation_condition grpc_info is_asset_resume_retry is_resume_retry
    parent_backfill_id root_backfill_id reporting_user repository run_worker solid_selection
    step_selection tick`),
  unapplied: words(`
    image isolation defer_asset_events python_runtime_metrics run_metrics_polling_interval`),
};

/** For the launch to show. */
export function unappliedRules(rules: Rules, tags: Tags): string[] {
  const known = [...settings.honoured, ...settings.meaningless];
  const keys = rules.settings.filter(
    (key) => !known.some((name) => `${key}.`.startsWith(`${name}.`)),
  );
  const tagged = (names: string[]): string[] =>
    Object.keys(tags).filter((tag) => names.includes(/^\.?dagster\/(.*)/.exec(tag)?.[1] ?? ""));
  const needing = (names: string[], section: string): string[] =>
    tagged(names).map(
      (tag) => `The tag ${tag} is not applied, since dagster.yaml does not enable ${section}.`,
    );
  return [
    ...keys.map((key) => `${key.replace(/\.(?=[A-Z])/, " ")} in dagster.yaml is not applied here.`),
    ...tagged(systemTags.unapplied).map((tag) => `The tag ${tag} is not applied here.`),
    ...(rules.retriesRuns ? [] : needing(systemTags.withRetries, "run_retries")),
    ...(rules.monitoring ? [] : needing(systemTags.withMonitoring, "run_monitoring")),
    ...(Number.isNaN(maxRuntimeOf(rules, tags))
      ? ["The tag dagster/max_runtime is not applied, since it is not a number of seconds."]
      : []),
  ];
}

/** In seconds. Zero stands for no limit. */
export function maxRuntimeOf({ monitoring }: Rules, tags: Tags): number {
  const tagged = tags["dagster/max_runtime"] ?? tags["dagster/max_runtime_seconds"];
  return monitoring ? Number(tagged || monitoring.maxRuntimeSeconds) : 0;
}

function words(text: string): string[] {
  return text.trim().split(/\s+/);
}
