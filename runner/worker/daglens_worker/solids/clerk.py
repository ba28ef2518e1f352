"""Writes the events that Dagster's own orchestrator would write. It imports no user code."""

from __future__ import annotations

import time
from typing import Any

from dagster import DagsterEvent, PipelineRunStatus
from dagster.core.events.log import EventLogEntry
from dagster.core.execution.plan import objects
from dagster.core.execution.plan.handle import StepHandle
from dagster.utils.error import SerializableErrorInfo

from daglens_worker.channel import Json
from daglens_worker.shared.clerk import (
    RUN_ENDINGS,
    close_at_exit,
    level_of,
    open_runs,
    step_event_fields,
)
from daglens_worker.shared.patches import lasting_connections
from daglens_worker.solids.instance import instance

CANCELS = (PipelineRunStatus.CANCELING, PipelineRunStatus.CANCELED)


def watch_run(run: str) -> None:
    close_at_exit(run, end_run)


def record_step(run: str, job: str, event: Json) -> None:
    fields = step_event_fields(event, objects, SerializableErrorInfo)
    handle = StepHandle.parse_from_key(event["step"])
    record(run, pipeline_name=job, step_handle=handle, solid_handle=handle.solid_handle, **fields)


def end_run(run: str, state: str, message: str) -> None:
    found = instance().get_run_by_id(run)
    if found and not found.is_finished:
        record_run_event(run, found.pipeline_name, RUN_ENDINGS[state], message)
    open_runs.discard(run)
    lasting_connections.close_connections(run)


def has_run(run: str) -> bool:
    return instance().has_run(run)


def is_canceling(run: str) -> bool:
    """Whether someone has terminated the run in Dagit."""
    watch_run(run)
    return getattr(instance().get_run_by_id(run), "status", None) in CANCELS


def record_run_event(run: str, pipeline: str, kind: str, message: str) -> None:
    record(run, event_type_value=kind, pipeline_name=pipeline, message=message)


def record(run: str, **fields: Any) -> None:
    event = DagsterEvent(**fields)
    entry = EventLogEntry(
        error_info=None,
        message=event.message,
        user_message=event.message,
        level=level_of(event.event_type_value),
        run_id=run,
        timestamp=time.time(),
        step_key=event.step_key,
        pipeline_name=event.pipeline_name,
        dagster_event=event,
    )
    instance().handle_new_event(entry)
