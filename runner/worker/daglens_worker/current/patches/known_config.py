"""Gives a step the config that its launch resolved. Dagster would validate all of it again."""

from __future__ import annotations

from typing import Any

from daglens_worker.shared.loaded import Planned
from daglens_worker.shared.patching import Function, Patch

MODULE = "dagster._core.system_config.objects"
BUILD = Function(MODULE, "ResolvedRunConfig.build", "job_def, run_config")

PATCH = Patch("known config", needed=False, targets=[BUILD])


def reuse(built: Planned) -> None:
    def is_ours(job_def: Any, run_config: Any = None) -> bool:
        return job_def is built.job and run_config == built.config

    if PATCH.is_applied:
        BUILD.return_known(is_ours, built.resolved_config)
