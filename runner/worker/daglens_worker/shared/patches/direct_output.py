"""Leaves a step's output to the runner, unless the user has said where compute logs go."""

from __future__ import annotations

from typing import Any

from daglens_worker.instance_files import read_config
from daglens_worker.shared.patching import Field, Function, Patch, Target, in_core

NO_CAPTURE = Target(in_core("storage.noop_compute_log_manager"), "NoOpComputeLogManager")
MANAGER = Field("dagster", "DagsterInstance._compute_log_manager")
ANNOUNCE_CAPTURE = Function("dagster", "DagsterEvent.capture_logs", "...")

PATCH = Patch("direct output", needed=False, targets=[NO_CAPTURE, MANAGER, ANNOUNCE_CAPTURE])

_uncaptured: list[Any] = []


def stop_capture(instance: Any, config: str | None) -> None:
    """`config` is the instance's dagster.yaml, which need not exist."""
    if PATCH.is_applied and not configures_compute_logs(config):
        instance._compute_log_manager = NO_CAPTURE.find()()
        _uncaptured.append(instance)


def omit_announcement(instance: Any) -> None:
    """The event would point at logs that do not exist. Only current Dagster can go without it."""

    def is_ours(context: Any, *_: Any) -> bool:
        return context.instance is instance

    if instance in _uncaptured:
        ANNOUNCE_CAPTURE.return_known(is_ours, None)


def configures_compute_logs(config: str | None) -> bool:
    settings = read_config(config) if config else {}
    # An instance class brings defaults of its own.
    return "compute_logs" in settings or "instance_class" in settings
