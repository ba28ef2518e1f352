"""Writes the events that Dagster's own orchestrator would write. It imports no user code."""

from __future__ import annotations

import time
from typing import Any

from dagster import DagsterEvent
from dagster.core.events.log import EventLogEntry
from dagster.core.execution.plan import objects
from dagster.core.execution.plan.handle import StepHandle
from dagster.utils.error import SerializableErrorInfo

from daglens_worker.channel import Json
from daglens_worker.shared.clerk import (
    RUN_ENDINGS,
    STOPS,
    close_at_exit,
    level_of,
    open_runs,
    step_event_fields,
)
from daglens_worker.shared.patches import lasting_connections
from daglens_worker.solids.instance import instance


def watch_run(run: str) -> None:
    close_at_exit(run, end_run)


def record_step(run: str, job: str, event: Json) -> None:
    fields = step_event_fields(event, objects, SerializableErrorInfo)
    handle = StepHandle.parse_from_key(event["step"])
    record(run, pipeline_name=job, step_handle=handle, solid_handle=handle.solid_handle, **fields)


def start_run(run: str, job: str) -> None:
    record_run_event(run, job, "PIPELINE_START", f'Started execution of pipeline "{job}".')


def end_run(run: str, state: str, error: Json | None = None, retries: bool = False) -> Json:
    found = instance().get_run_by_id(run)
    if found and not found.is_finished:
        message = error["message"] if error else f"The run {state}."
        record_run_event(run, found.pipeline_name, RUN_ENDINGS[state], message)
    open_runs.discard(run)
    lasting_connections.close_connections(run)
    return {"failed": bool(found and found.is_failure), "willRetry": False}


def has_run(run: str) -> bool:
    return instance().has_run(run)


def stop_of(run: str) -> str | None:
    watch_run(run)
    found = instance().get_run_by_id(run)
    return STOPS.get(found.status.value) if found else None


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
