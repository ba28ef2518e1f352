"""Gives a tick the open instance, whose changes `tick_effects` watches, and not a second one."""

from __future__ import annotations

from typing import Any

from daglens_worker.current.instance import instance
from daglens_worker.shared.patching import Field, Patch

PATCH = Patch(
    "tick instance",
    needed=True,
    targets=[
        Field("dagster", "ScheduleEvaluationContext._instance"),
        Field("dagster", "SensorEvaluationContext._instance"),
    ],
)


def lend(context: Any) -> None:
    context._instance = instance()
