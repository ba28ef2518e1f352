"""The user's Dagster instance, opened once and inherited by forks where that is safe."""

from __future__ import annotations

import contextlib
import os
from typing import Any, Generator

import dagster as dg
from dagster._core.instance.ref import InstanceRef
from dagster._core.storage.event_log.sqlite.sqlite_event_log import SqliteEventLogStorage
from dagster._core.storage.noop_compute_log_manager import NoOpComputeLogManager
from dagster._core.storage.runs.sqlite.sqlite_run_storage import SqliteRunStorage

from daglens_worker.channel import Json
from daglens_worker.environment import instance_home, settings_files, turn_at
from daglens_worker.shared import sqlite_storage

_ref: Any = None
_opened: Any = None


def open_instance(dagster_home: str | None, fallback: str) -> Json:
    global _ref
    home = instance_home(dagster_home, fallback)
    files = [os.path.join(home, "dagster.yaml")] if dagster_home else settings_files("dagster.yaml")
    config_folder = os.path.dirname(next(filter(os.path.isfile, reversed(files)), files[-1]))
    sqlite_storage.tune(SqliteEventLogStorage, SqliteRunStorage)
    _ref = InstanceRef.from_dir(home, config_dir=config_folder)
    # Other storage may hold sockets, so each process opens its own.
    databases: list[str] = []
    logs: list[str] = []
    if ".sqlite_storage" in _ref.storage_data.module_name and not _ref.custom_instance_class_data:
        with turn_at(home):
            instance()
        databases.append(os.path.realpath(os.path.dirname(instance().event_log_storage._base_dir)))
        logs.append(instance().event_log_storage.path_for_shard("index"))
    return {"home": os.path.realpath(home), "files": files, "databases": databases, "logs": logs}


def instance() -> Any:
    global _opened
    if _opened is None:
        _opened = open_ref(_ref).__enter__()
    return _opened


def open_run(run: str) -> None:
    """A read leaves its connection open."""
    instance().event_log_storage.get_records_for_run(run, limit=1)
    instance().event_log_storage.get_maximum_record_id()


@contextlib.contextmanager
def scratch_instance(folder: str) -> Generator[None, None, None]:
    global _opened
    with sqlite_storage.unsynced():
        real, _opened = _opened, open_ref(InstanceRef.from_dir(folder))
    try:
        yield
    finally:
        _opened = real
        sqlite_storage.close_connections()


def open_ref(ref: Any) -> Any:
    opened: Any = dg.DagsterInstance.from_ref(ref)
    # Dagster's capture starts helper processes for each step. The runner reads the output itself.
    opened._compute_log_manager = NoOpComputeLogManager()
    return opened
