"""Lets a run-status sensor recognise its own code's runs.

Dagster goes by the code location in a run's origin. Our runs have no origin, and those of
`dagster dev` may name the location differently, so runs are recognised by their code instead.
"""

from __future__ import annotations

import os
import sys
from typing import Any

from daglens_worker.current import daemon
from daglens_worker.current.instance import instance
from daglens_worker.shared.loaded import Repository
from daglens_worker.shared.patching import Function, Patch
from daglens_worker.user_code import module_file

PATCH = Patch(
    "run origins",
    needed=True,
    targets=[Function("dagster", "DagsterInstance.get_run_records", "self, ...")],
)


def claim_runs(repository: Repository, location: str, sensor: Any) -> Any:
    """Returns the origin that the sensor's context must have."""
    origins = daemon.origin_module()
    here = origins.RegisteredCodeLocationOrigin(location)
    if not daemon.overlooks_our_runs(sensor):
        return here
    owner = origins.RemoteRepositoryOrigin(here, repository.definition.name)
    horizon = daemon.watches_until(repository.definition.name, sensor)

    def is_daemons(record: Any) -> bool:
        changed_at = record.end_time or record.start_time or record.create_timestamp.timestamp()
        return record.dagster_run.remote_job_origin is not None and changed_at < horizon

    def claim(record: Any) -> Any:
        run = record.dagster_run
        if not belongs_to(repository, run):
            return record
        origin = origins.RemoteJobOrigin(owner, run.job_name)
        return record._replace(dagster_run=run._replace(remote_job_origin=origin))

    def get_run_records(*args: Any, **options: Any) -> list[Any]:
        # Only the first call is Dagster's. The user's function must see the runs as they are.
        del instance().get_run_records
        records = instance().get_run_records(*args, **options)
        return [claim(record) for record in records if not is_daemons(record)]

    instance().get_run_records = get_run_records
    return here


def belongs_to(repository: Repository, run: Any) -> bool:
    pointer = run.job_code_origin and run.job_code_origin.repository_origin.code_pointer
    same_code = pointer is not None and file_of(pointer) == file_of(repository.pointer)
    return same_code and repository.definition.has_job(run.job_name)


def file_of(pointer: Any) -> str | None:
    if file := getattr(pointer, "python_file", None):
        return os.path.realpath(os.path.join(pointer.working_directory or "", file))
    file = module_file(sys.modules.get(getattr(pointer, "module", "")))
    return None if file.startswith("<") else os.path.realpath(file)
