"""Gives a step the pipeline that its launch loaded. Dagster would load it again."""

from __future__ import annotations

from typing import Any

from daglens_worker.shared.loaded import Planned
from daglens_worker.shared.patching import Function, Patch

MODULE = "dagster.core.definitions.reconstructable"
GET_PIPELINE = Function(MODULE, "ReconstructablePipeline.get_definition", "self")

PATCH = Patch("known pipeline", needed=False, targets=[GET_PIPELINE])


def reuse(built: Planned, reconstructable: Any) -> None:
    if PATCH.is_applied:
        GET_PIPELINE.return_known(lambda other: other is reconstructable, built.job)
