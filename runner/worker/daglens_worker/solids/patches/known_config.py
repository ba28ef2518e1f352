"""Gives a step the config that its launch resolved. Dagster would validate all of it again."""

from __future__ import annotations

from typing import Any

from daglens_worker.shared.loaded import Planned
from daglens_worker.shared.patching import Function, Patch

MODULE = "dagster.core.system_config.objects"
BUILD = Function(MODULE, "ResolvedRunConfig.build", "pipeline_def, run_config, mode")

PATCH = Patch("known config", needed=False, targets=[BUILD])


def reuse(built: Planned) -> None:
    def is_ours(pipeline_def: Any, run_config: Any = None, mode: Any = None) -> bool:
        is_same_config = (run_config, mode) == (built.config, built.target["mode"])
        return pipeline_def is built.job and is_same_config

    if PATCH.is_applied:
        BUILD.return_known(is_ours, built.resolved_config)
