"""Spares a step the printing of each event, since the runner is sent them all."""

from __future__ import annotations

from typing import Any

from daglens_worker.shared.patching import Function, Patch

MODULE = "dagster._core.execution.context_creation_job"
DEFAULT_LOGGERS = Function(MODULE, "default_system_loggers", "instance")

PATCH = Patch("quiet console", needed=False, targets=[DEFAULT_LOGGERS])


def silence(ours: Any) -> None:
    def is_ours(instance: Any) -> bool:
        return instance is ours

    if PATCH.is_applied:
        DEFAULT_LOGGERS.return_known(is_ours, [])
