"""Gives a tick the open instance. Opening a second one costs more than the tick."""

from __future__ import annotations

from typing import Any

from daglens_worker.shared.patching import Field, Patch
from daglens_worker.solids.instance import instance

PATCH = Patch(
    "tick instance",
    needed=False,
    targets=[
        Field("dagster", "ScheduleEvaluationContext._instance"),
        Field("dagster", "SensorEvaluationContext._instance"),
    ],
)


def lend(context: Any) -> None:
    if PATCH.is_applied:
        context._instance = instance()
