"""The user's Dagster instance, opened once and inherited by forks where that is safe."""

from __future__ import annotations

import contextlib
from typing import Any, Generator

from dagster import DagsterInstance
from dagster.core.instance.ref import InstanceRef

from daglens_worker import instance_faults, instance_files
from daglens_worker.instance_files import InstanceFiles
from daglens_worker.shared.patches import direct_output, lasting_connections

_config = ""
_ref: Any = None
_opened: Any = None


def open_instance(dagster_home: str | None, fallback: str) -> InstanceFiles:
    global _config, _ref
    # A project that is being migrated has two Dagsters, and neither reads the other's tables.
    home = instance_files.instance_home(dagster_home, f"{fallback}-solids")
    places = instance_files.config_places(home)
    _config = places[-1]
    with instance_faults.explained(_config):
        _ref = InstanceRef.from_dir(home)
    stores = (_ref.run_storage_data, _ref.event_storage_data, _ref.schedule_storage_data)
    if not all(store.class_name.startswith("Sqlite") for store in stores):
        return InstanceFiles(home, places, sqlite=None)
    with instance_files.turn_at(home):
        events = instance()._event_storage
    log = lasting_connections.file_of(instance()._run_storage)
    return InstanceFiles(home, places, instance_files.sqlite_files(events, log))


def instance() -> Any:
    global _opened
    if _opened is None:
        with instance_faults.explained(_config):
            _opened = open_ref(_ref, _config)
    return _opened


def open_run(run: str) -> None:
    """A read leaves its connection open."""
    instance().get_run_by_id(run)


@contextlib.contextmanager
def scratch_instance(folder: str) -> Generator[None, None, None]:
    global _opened
    real, _opened = _opened, open_ref(InstanceRef.from_dir(folder))
    try:
        yield
    finally:
        _opened = real
        lasting_connections.close_connections()


def open_ref(ref: Any, config: str | None = None) -> Any:
    opened = DagsterInstance.from_ref(ref)
    direct_output.stop_capture(opened, config)
    return opened
