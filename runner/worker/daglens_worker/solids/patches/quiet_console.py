"""Spares a step the printing of each event, since the runner is sent them all."""

from __future__ import annotations

from daglens_worker.shared.patching import Function, Patch

MODULE = "dagster.core.execution.context_creation_pipeline"
DEFAULT_LOGGERS = Function(MODULE, "default_system_loggers", "")

PATCH = Patch("quiet console", needed=False, targets=[DEFAULT_LOGGERS])


def silence() -> None:
    if PATCH.is_applied:
        DEFAULT_LOGGERS.return_known(lambda: True, [])
