"""Writes the events that Dagster's own orchestrator would write. It needs no user code."""

from __future__ import annotations

from typing import Any

import dagster as dg
from dagster._core.events import JobFailureData, RunFailureReason
from dagster._core.execution.plan import objects
from dagster._core.execution.plan.handle import StepHandle
from dagster._utils.error import SerializableErrorInfo

from daglens_worker.channel import Json
from daglens_worker.current.instance import instance, open_run
from daglens_worker.shared.clerk import (
    RUN_ENDINGS,
    STOPS,
    close_at_exit,
    error_info,
    level_of,
    open_runs,
    step_event_fields,
)
from daglens_worker.shared.patches import lasting_connections

WILL_RETRY_TAG = "dagster/will_retry"

# By run, in a worker that has the job's loggers.
log_managers: dict[str, Any] = {}


def watch_run(run: str) -> None:
    close_at_exit(run, end_run)


def record_step(run: str, job: str, event: Json) -> None:
    fields = step_event_fields(event, objects, SerializableErrorInfo)
    handle: Any = StepHandle.parse_from_key(event["step"])
    made = dg.DagsterEvent(
        job_name=job, step_handle=handle, node_handle=handle.node_handle, **fields
    )
    report(made, run)


def start_run(run: str, job: str) -> None:
    """A run that another tool has stopped in the meantime must stay so."""
    if not stop_status(run):
        report(
            dg.DagsterEvent(
                "PIPELINE_START", job, message=f'Started execution of run for "{job}".'
            ),
            run,
        )


def end_run(run: str, state: str, error: Json | None = None, retries: bool = False) -> Json:
    found = instance().get_run_by_id(run)
    was_failed = bool(found and found.is_failure)
    if found and not found.is_finished:
        report(ending(found, state, error), run)
    if (
        found
        and found.run_op_concurrency
        and instance().event_log_storage.supports_global_concurrency_limits
    ):
        instance().event_log_storage.free_concurrency_slots_for_run(run)
    will_retry = bool(found and (was_failed or state == "failed") and is_to_be_retried(run))
    if will_retry and not retries:
        instance().add_run_tags(run, {WILL_RETRY_TAG: "false"})
    open_runs.discard(run)
    lasting_connections.close_connections(run)
    return {"failed": was_failed, "willRetry": will_retry and retries}


def ending(run: Any, state: str, error: Json | None) -> Any:
    data, job = None, run.job_name
    message = {
        "succeeded": f'Finished execution of run for "{job}".',
        "canceled": f'Execution of run for "{job}" canceled.',
    }.get(state)
    if state == "failed":
        data, cause = failure_of(run.run_id, error)
        message = f'Execution of run for "{job}" failed. {cause}'
    return dg.DagsterEvent(RUN_ENDINGS[state], job, event_specific_data=data, message=message)


def failure_of(run: str, error: Json | None) -> tuple[Any, str]:
    if error:
        info = error_info(error, SerializableErrorInfo)
        return JobFailureData(info, RunFailureReason.RUN_EXCEPTION), info.message.strip()
    entries = instance().all_logs(run, of_type=dg.DagsterEventType.STEP_FAILURE)
    failures = [entry.dagster_event for entry in entries]
    first = next(iter(failures), None)
    data = JobFailureData(
        first and first.step_failure_data.error, RunFailureReason.STEP_FAILURE, first
    )
    return data, f"Steps failed: {[each.step_key for each in failures]}."


def is_to_be_retried(run: str) -> bool:
    """Dagster decides that as it stores the failure."""
    return instance().get_run_by_id(run).tags.get(WILL_RETRY_TAG) == "true"


def has_run(run: str) -> bool:
    return instance().has_run(run)


def stop_of(run: str) -> str | None:
    watch_run(run)
    # With the files open here, no step has to rebuild a WAL index.
    open_run(run)
    return stop_status(run)


def stop_status(run: str) -> str | None:
    wanted = dg.RunsFilter(run_ids=[run], statuses=[dg.DagsterRunStatus(name) for name in STOPS])
    return next((STOPS[found.status.value] for found in instance().get_runs(wanted)), None)


def report(event: Any, run: str) -> None:
    level = level_of(event.event_type_value)
    if manager := log_managers.get(run):
        manager.with_tags(step_key=event.step_key).log_dagster_event(level, event.message, event)
    else:
        instance().report_dagster_event(event, run, level)
