"""Writes the events that Dagster's own orchestrator would write. It imports no user code."""

from __future__ import annotations

from typing import Any

import dagster as dg
from dagster._core.events import JobFailureData
from dagster._core.execution.plan import objects
from dagster._core.execution.plan.handle import StepHandle
from dagster._utils.error import SerializableErrorInfo

from daglens_worker.channel import Json
from daglens_worker.current.instance import instance, open_run
from daglens_worker.shared.clerk import (
    RUN_ENDINGS,
    close_at_exit,
    level_of,
    open_runs,
    step_event_fields,
)
from daglens_worker.shared.patches import lasting_connections


def watch_run(run: str) -> None:
    close_at_exit(run, end_run)


def record_step(run: str, job: str, event: Json) -> None:
    fields = step_event_fields(event, objects, SerializableErrorInfo)
    handle: Any = StepHandle.parse_from_key(event["step"])
    made = dg.DagsterEvent(
        job_name=job, step_handle=handle, node_handle=handle.node_handle, **fields
    )
    instance().report_dagster_event(made, run, level_of(made.event_type_value))


def end_run(run: str, state: str, message: str) -> None:
    found = instance().get_run_by_id(run)
    if found and not found.is_finished:
        record_run_event(run, found.job_name, RUN_ENDINGS[state], message)
    open_runs.discard(run)
    lasting_connections.close_connections(run)


def has_run(run: str) -> bool:
    return instance().has_run(run)


def is_canceling(run: str) -> bool:
    """Whether someone has terminated the run in Dagster's UI."""
    watch_run(run)
    # With the files open here, no step has to rebuild a WAL index.
    open_run(run)
    statuses = [dg.DagsterRunStatus.CANCELING, dg.DagsterRunStatus.CANCELED]
    return instance().get_runs_count(dg.RunsFilter(run_ids=[run], statuses=statuses)) > 0


def record_run_event(run: str, job: str, kind: str, message: str) -> None:
    data = JobFailureData(error=None) if kind == "PIPELINE_FAILURE" else None
    event = dg.DagsterEvent(kind, job, event_specific_data=data, message=message)
    instance().report_dagster_event(event, run, level_of(kind))
