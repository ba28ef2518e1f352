"""The part of a clerk's work that is the same in every version of Dagster."""

from __future__ import annotations

import atexit
import logging
import time
from typing import Any, Callable

from daglens_worker.channel import Json, without_none
from daglens_worker.errors import describe_error_info

RUN_ENDINGS = {
    "succeeded": "PIPELINE_SUCCESS",
    "failed": "PIPELINE_FAILURE",
    "canceled": "PIPELINE_CANCELED",
}
RUN_STATES = {"SUCCESS": "succeeded", "CANCELED": "canceled"}
STOPS = {"CANCELING": "canceled", "CANCELED": "canceled", "FAILURE": "failed"}

open_runs: set[str] = set()

EndRun = Callable[[str, str, Json], object]


def close_at_exit(run: str, end_run: EndRun) -> None:
    """From now on, this run is closed even if the runner dies."""
    atexit.unregister(close_open_runs)
    atexit.register(close_open_runs, end_run)
    open_runs.add(run)


def close_open_runs(end_run: EndRun) -> None:
    # The reaper needs a moment, and a host may be about to create the run.
    time.sleep(0.2 if open_runs else 0)
    for run in list(open_runs):
        end_run(run, "failed", crash("The Daglens runner ended before this run did."))


def step_event_fields(event: Json, objects: Any, info_class: Any) -> Json:
    """Arguments for a `DagsterEvent`. `objects` is Dagster's module of data for step events."""
    error = error_info(event.get("error"), info_class)
    if event["type"] == "skipped":
        kind, data, message = "STEP_SKIPPED", None, "Skipped execution of step"
    elif event["type"] == "retrying":
        kind, message = "STEP_UP_FOR_RETRY", "Retrying step"
        data = objects.StepRetryData(error=error, seconds_to_wait=event["delaySeconds"])
    else:
        kind, message = "STEP_FAILURE", "Failed execution of step"
        data = objects.StepFailureData(error=error, user_failure_data=None)
    return {
        "event_type_value": kind,
        "step_kind_value": "COMPUTE",
        "event_specific_data": data,
        "message": f'{message} "{event["step"]}".',
    }


def crash(message: str) -> Json:
    return {"type": "Crash", "message": message, "frames": [], "causes": []}


def level_of(kind: str) -> int:
    return logging.ERROR if kind.endswith(("FAILURE", "CANCELED")) else logging.DEBUG


def error_info(error: Json | None, info_class: Any) -> Any:
    if error is None:
        return None
    stack = [
        '  File "{file}", line {line}, in {function}\n    {code}\n'.format(**frame)
        for frame in error["frames"]
    ]
    headline = ": ".join(filter(None, [error["type"], error["message"]]))
    return info_class(f"{headline}\n", stack, error["type"] or None)


def describe_ended_step(last: Any, unbuilt: set[str], unchecked: list[Json]) -> Json:
    """From the step's last event, in a run that another tool made."""
    error: Json | None = None
    if not last.dagster_event.is_step_success:
        info = getattr(last.dagster_event.event_specific_data, "error", None)
        error = describe_error_info(info) if info else crash("The run ended before this step did.")
    return without_none(
        key=last.step_key,
        at=last.timestamp * 1000,
        unbuilt=sorted(unbuilt),
        unchecked=unchecked,
        error=error,
    )
