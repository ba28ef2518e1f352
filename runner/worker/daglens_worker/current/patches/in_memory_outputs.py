"""Lets a job keep its outputs in memory under the default executor. It then runs in one process."""

from __future__ import annotations

from daglens_worker.shared.patching import Function, Patch

MODULE = "dagster._core.execution.plan.plan"
CHECK_STORAGE = Function(MODULE, "_check_persistent_storage_requirement", "...")


def accept(*_args: object, **_kwargs: object) -> None:
    pass


PATCH = Patch(
    "in-memory outputs",
    needed=True,
    targets=[CHECK_STORAGE],
    at_start=lambda: CHECK_STORAGE.replace(accept),
)
