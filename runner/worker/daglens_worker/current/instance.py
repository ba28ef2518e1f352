"""The user's Dagster instance, opened once and inherited by forks where that is safe."""

from __future__ import annotations

import contextlib
import os
from typing import Any, Generator

import dagster as dg
from dagster._core.instance.ref import InstanceRef

from daglens_worker import instance_faults, instance_files
from daglens_worker.instance_files import InstanceFiles
from daglens_worker.shared.patches import direct_output, lasting_connections

_config = ""
_ref: Any = None
_opened: Any = None


def open_instance(dagster_home: str | None, fallback: str) -> InstanceFiles:
    global _config, _ref
    home = instance_files.instance_home(dagster_home, fallback)
    places = instance_files.config_places(dagster_home and home)
    _config = instance_files.config_in_force(places) or places[-1]
    with instance_faults.explained(_config):
        _ref = InstanceRef.from_dir(home, config_dir=os.path.dirname(_config))
    if ".sqlite_storage" not in _ref.storage_data.module_name or _ref.custom_instance_class_data:
        return InstanceFiles(home, places, sqlite=None)
    with instance_files.turn_at(home):
        events = instance().event_log_storage
    log = events.path_for_shard("index")
    return InstanceFiles(home, places, instance_files.sqlite_files(events, log))


def config_file() -> str:
    """It need not exist."""
    return _config


def instance() -> Any:
    global _opened
    if _opened is None:
        with instance_faults.explained(_config):
            _opened = open_ref(_ref, _config).__enter__()
    return _opened


def open_run(run: str) -> None:
    """A read leaves its connection open."""
    instance().event_log_storage.get_records_for_run(run, limit=1)
    instance().event_log_storage.get_maximum_record_id()


@contextlib.contextmanager
def scratch_instance(folder: str) -> Generator[None, None, None]:
    global _opened
    with lasting_connections.unsynced():
        real, _opened = _opened, open_ref(InstanceRef.from_dir(folder))
    try:
        yield
    finally:
        _opened = real
        lasting_connections.close_connections()


def open_ref(ref: Any, config: str | None = None) -> Any:
    opened: Any = dg.DagsterInstance.from_ref(ref)
    direct_output.stop_capture(opened, config)
    return opened
