"""The user's Dagster instance, opened once and inherited by forks where that is safe."""

from __future__ import annotations

import contextlib
import os
from typing import Any, Generator

import dagster as dg
from dagster._core.instance.ref import InstanceRef
from dagster._core.storage.noop_compute_log_manager import NoOpComputeLogManager

from daglens_worker.channel import Json
from daglens_worker.current import sqlite_storage
from daglens_worker.errors import refuse

_ref: Any = None
_opened: Any = None


def open_instance(dagster_home: str | None, fallback: str) -> Json:
    global _ref
    if dagster_home:
        home = config_folder = os.path.expanduser(dagster_home)
        if not (os.path.isabs(home) and os.path.isdir(home)):
            raise refuse(f"DAGSTER_HOME is {home}. It must be the absolute path of a folder.")
    else:
        home, config_folder = fallback, os.getcwd()
        os.makedirs(home, exist_ok=True)

    sqlite_storage.tune()
    _ref = InstanceRef.from_dir(home, config_dir=config_folder)
    # Other storage may hold sockets, so each process opens its own.
    databases: list[str] = []
    if ".sqlite_storage" in _ref.storage_data.module_name and not _ref.custom_instance_class_data:
        databases.append(os.path.realpath(os.path.dirname(instance().event_log_storage._base_dir)))
    files = [os.path.join(config_folder, "dagster.yaml")]
    return {"home": os.path.realpath(home), "files": files, "databases": databases}


def instance() -> Any:
    global _opened
    if _opened is None:
        _opened = open_ref(_ref).__enter__()
    return _opened


@contextlib.contextmanager
def scratch_instance(folder: str) -> Generator[None, None, None]:
    global _opened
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
