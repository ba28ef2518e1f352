"""Spares each step the work that its launch has done already."""

from __future__ import annotations

from typing import Any

import dagster as dg
from dagster._core.definitions.reconstruct import ReconstructableJob
from dagster._core.execution import context_creation_job
from dagster._core.system_config.objects import ResolvedRunConfig

from daglens_worker.current.instance import instance
from daglens_worker.shared.loaded import Planned, repositories
from daglens_worker.shared.patching import answer


def reuse_launch_work(built: Planned, job: ReconstructableJob) -> None:
    """Dagster would load the job and validate its whole config again for each step."""
    repository = repositories[built.target["repository"]].definition

    def is_ours(other: Any) -> bool:
        return other.repository.pointer is job.repository.pointer

    def is_our_config(job_def: Any, config: Any = None) -> bool:
        return job_def is built.job and config == built.config

    def is_our_instance(other: Any) -> bool:
        return other is instance()

    def is_our_context(context: Any, *_: Any) -> bool:
        return context.job_def is built.job

    answer(ReconstructableJob, "get_definition", is_ours, built.job)
    answer(ReconstructableJob, "get_repository_definition", is_ours, repository)
    answer(ResolvedRunConfig, "build", is_our_config, built.resolved_config)
    # The runner is sent each event, and captures the output itself.
    answer(context_creation_job, "default_system_loggers", is_our_instance, [])
    answer(dg.DagsterEvent, "capture_logs", is_our_context, None)
