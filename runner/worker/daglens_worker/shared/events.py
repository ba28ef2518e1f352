"""Forwards Dagster's events to the runner, in the shape of `common/model/run-event.ts`."""

from __future__ import annotations

import logging
from typing import Any, Callable

from daglens_worker import steps
from daglens_worker.channel import Json, emit, without_none
from daglens_worker.digests.effects import effects
from daglens_worker.errors import describe_error_info

LEVELS = ("debug", "info", "warning", "error", "critical")
STARTS = ("STEP_START", "STEP_RESTARTED")
MAX_LOG_LENGTH = 100_000


class EventRelay:
    def __init__(self, describe_report: Callable[[Any], Json | None]) -> None:
        self._describe_report = describe_report
        self.set_up_error: Json | None = None
        self._unstored_output: Json | None = None

    def forward(self, entry: Any) -> None:
        event, step = entry.dagster_event, entry.step_key
        if event is None:
            log(step, entry.level, entry.user_message, engine=False)
            return

        kind, data = event.event_type_value, event.event_specific_data
        # Dagster announces an output before it stores it, and a fast step could read it too soon.
        if self._unstored_output and kind not in ("ENGINE_EVENT", "ASSET_OBSERVATION"):
            emit("output", **self._unstored_output)
            self._unstored_output = None

        if kind == "STEP_OUTPUT":
            self._unstored_output = dict(
                step=step, name=data.output_name, mappingKey=data.mapping_key
            )
        elif kind in STARTS:
            steps.enter_step(step)
            emit("started", step=step)
        elif kind == "STEP_SUCCESS":
            emit("succeeded", step=step, **without_none(hasWritten=effects.has_written() or None))
        elif kind == "STEP_SKIPPED":
            emit("skipped", step=step)
        elif kind == "STEP_FAILURE":
            emit("failed", step=step, error=describe_error_info(data.error))
        elif kind == "STEP_UP_FOR_RETRY":
            error = data.error and describe_error_info(data.error)
            emit("retrying", step=step, delaySeconds=data.seconds_to_wait or 0, error=error)
        elif kind == "RESOURCE_INIT_FAILURE":
            self.set_up_error = describe_error_info(data.error)
        elif report := self._describe_report(event):
            emit(report.pop("type"), step=step, **report)
        elif error := getattr(data, "error", None):
            cause = describe_error_info(error)
            text = f"{event.message or kind}: {cause['type']}: {cause['message']}"
            log(step, logging.ERROR, text, engine=False)
        elif event.message and kind != "STEP_INPUT":
            log(step, entry.level, event.message, engine=True)


def log(step: str | None, level: int, text: str, engine: bool) -> None:
    name = LEVELS[min(max(level // 10 - 1, 0), len(LEVELS) - 1)]
    emit("logged", step=step, level=name, text=text[:MAX_LOG_LENGTH], engine=engine)
