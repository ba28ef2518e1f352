"""Writes the events that Dagster's own orchestrator would write. It imports no user code."""

from __future__ import annotations

import atexit
import logging
import time
from typing import Any

import dagster as dg
from dagster._core.events import JobFailureData
from dagster._core.execution.plan.handle import StepHandle
from dagster._core.execution.plan.objects import StepFailureData, StepRetryData
from dagster._utils.error import SerializableErrorInfo

from daglens_worker.channel import Json
from daglens_worker.current import sqlite_storage
from daglens_worker.current.instance import instance

RUN_ENDINGS = {
    "succeeded": "PIPELINE_SUCCESS",
    "failed": "PIPELINE_FAILURE",
    "canceled": "PIPELINE_CANCELED",
}

_open_runs: set[str] = set()


def watch_run(run: str) -> None:
    """From now on, this run is closed even if the runner dies."""
    atexit.unregister(close_open_runs)
    atexit.register(close_open_runs)
    _open_runs.add(run)


def record_step(run: str, job: str, event: Json) -> None:
    error = error_info(event.get("error"))
    if event["type"] == "skipped":
        kind, data, message = "STEP_SKIPPED", None, "Skipped execution of step"
    elif event["type"] == "retrying":
        kind, message = "STEP_UP_FOR_RETRY", "Retrying step"
        data = StepRetryData(error=error, seconds_to_wait=event["delaySeconds"])
    else:
        kind, message = "STEP_FAILURE", "Failed execution of step"
        data = StepFailureData(error=error, user_failure_data=None)
    handle: Any = StepHandle.parse_from_key(event["step"])
    dagster_event = dg.DagsterEvent(
        kind,
        job,
        step_handle=handle,
        node_handle=handle.node_handle,
        step_kind_value="COMPUTE",
        event_specific_data=data,
        message=f'{message} "{event["step"]}".',
    )
    instance().report_dagster_event(dagster_event, run, level_of(kind))


def end_run(run: str, state: str, message: str) -> None:
    found = instance().get_run_by_id(run)
    if found and not found.is_finished:
        record_run_event(run, found.job_name, RUN_ENDINGS[state], message)
    _open_runs.discard(run)
    sqlite_storage.close_connections(run)


def is_canceling(run: str) -> bool:
    """Whether someone has terminated the run in Dagster's UI."""
    watch_run(run)
    # This keeps the run's file open here, so that no step has to rebuild its WAL index.
    instance().event_log_storage.get_records_for_run(run, limit=1)
    statuses = [dg.DagsterRunStatus.CANCELING, dg.DagsterRunStatus.CANCELED]
    return instance().get_runs_count(dg.RunsFilter(run_ids=[run], statuses=statuses)) > 0


def close_open_runs() -> None:
    # The reaper needs a moment, and a host may be about to create the run.
    time.sleep(0.2 if _open_runs else 0)
    for run in list(_open_runs):
        end_run(run, "failed", "The Daglens runner ended before this run did.")


def record_run_event(run: str, job: str, kind: str, message: str) -> None:
    data = JobFailureData(error=None) if kind == "PIPELINE_FAILURE" else None
    event = dg.DagsterEvent(kind, job, event_specific_data=data, message=message)
    instance().report_dagster_event(event, run, level_of(kind))


def level_of(kind: str) -> int:
    return logging.ERROR if kind.endswith(("FAILURE", "CANCELED")) else logging.DEBUG


def error_info(error: Json | None) -> Any:
    if error is None:
        return None
    stack = [
        '  File "{file}", line {line}, in {function}\n    {code}\n'.format(**frame)
        for frame in error["frames"]
    ]
    return SerializableErrorInfo(f"{error['type']}: {error['message']}\n", stack, error["type"])
