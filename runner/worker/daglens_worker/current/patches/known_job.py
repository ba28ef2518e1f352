"""Gives a step the job that its launch loaded. Dagster would load it again."""

from __future__ import annotations

from typing import Any

from daglens_worker.shared.loaded import Planned, repositories
from daglens_worker.shared.patching import Function, Patch

MODULE = "dagster._core.definitions.reconstruct"
GET_JOB = Function(MODULE, "ReconstructableJob.get_definition", "self")
GET_REPOSITORY = Function(MODULE, "ReconstructableJob.get_repository_definition", "self")

PATCH = Patch("known job", needed=False, targets=[GET_JOB, GET_REPOSITORY])


def reuse(built: Planned) -> None:
    repository = repositories[built.target["repository"]]

    def is_ours(job: Any) -> bool:
        return job.repository.pointer is repository.pointer

    if PATCH.is_applied:
        GET_JOB.return_known(is_ours, built.job)
        GET_REPOSITORY.return_known(is_ours, repository.definition)
