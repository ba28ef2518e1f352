"""Removes repeated set-up from Dagster's SQLite storage. What it writes stays the same.

For each event, Dagster builds an engine, compiles the statement, opens the file, and checkpoints
it on closing. For each run, it creates a schema.
"""

from __future__ import annotations

import contextlib
import functools
import os
import sqlite3
import sys
import tempfile
from contextvars import ContextVar
from pathlib import Path
from typing import Any, Generator

import sqlalchemy
from sqlalchemy import event
from sqlalchemy.pool import NullPool

from daglens_worker import instance_files
from daglens_worker.shared.patching import Field, Function, Patch, in_core

BUSY_TIMEOUT_SECONDS = 60
# The run table, the event index, and the files of a few runs.
MAX_IDLE_CONNECTIONS = 16

EVENTS = in_core("storage.event_log.sqlite.sqlite_event_log")
RUNS = in_core("storage.runs.sqlite.sqlite_run_storage")
SCHEDULES = in_core("storage.schedules.sqlite.sqlite_schedule_storage")
CONNECT_TO_SHARD = Function(EVENTS, "SqliteEventLogStorage._connect", "self, shard")
CONNECT_TO_RUNS = Function(RUNS, "SqliteRunStorage.connect", "self")
CONNECT_TO_SCHEDULES = Function(SCHEDULES, "SqliteScheduleStorage.connect", "self")


def install() -> None:
    CONNECT_TO_SHARD.replace(connect_to_shard)
    CONNECT_TO_RUNS.replace(connect_to_file)
    CONNECT_TO_SCHEDULES.replace(connect_to_file)
    if sys.platform != "win32":
        # An SQLite connection that crosses a fork can corrupt its file.
        os.register_at_fork(before=close_connections)


PATCH = Patch(
    "lasting connections",
    needed=False,
    targets=[
        CONNECT_TO_SHARD,
        CONNECT_TO_RUNS,
        CONNECT_TO_SCHEDULES,
        Function(EVENTS, "SqliteEventLogStorage._initdb", "self, engine, ..."),
        Function(EVENTS, "SqliteEventLogStorage.path_for_shard", "self, ..."),
        Field(EVENTS, "SqliteEventLogStorage._db_lock"),
        Field(RUNS, "SqliteRunStorage._conn_string"),
        Field(SCHEDULES, "SqliteScheduleStorage._conn_string"),
    ],
    at_start=install,
)

_wanted_file: ContextVar[str] = ContextVar("wanted_file")
_idle: dict[str, LastingConnection] = {}
_empty_shard = b""


class LastingConnection(sqlite3.Connection):
    file: str

    def close(self) -> None:
        if _idle.setdefault(self.file, self) is not self:
            super().close()
        if len(_idle) > MAX_IDLE_CONNECTIONS:
            close_connections(next(iter(_idle)))


def close_connections(file: str = "") -> None:
    """Closes the idle connections whose path holds `file`."""
    for path in list(_idle):
        if file in path and (connection := _idle.pop(path, None)):
            sqlite3.Connection.close(connection)


@contextlib.contextmanager
def connect_to_shard(storage: Any, shard: str) -> Generator[Any, None, None]:
    with storage._db_lock:
        file = storage.path_for_shard(shard)
        if file not in _idle and not os.path.exists(file):
            create_shard(storage, file)
        with transaction(file) as connection:
            yield connection


def connect_to_file(storage: Any) -> Any:
    return transaction(file_of(storage))


def file_of(storage: Any) -> str:
    return storage._conn_string[len("sqlite:///") :]


@contextlib.contextmanager
def transaction(file: str) -> Generator[Any, None, None]:
    _wanted_file.set(file)
    with shared_engine().connect() as connection, connection.begin():
        yield connection


@functools.lru_cache(maxsize=None)
def shared_engine() -> Any:
    """One engine serves every file, so that a statement is compiled once."""
    return sqlalchemy.create_engine("sqlite://", creator=open_wanted_file, poolclass=NullPool)


def open_wanted_file() -> LastingConnection:
    file = _wanted_file.get()
    if connection := _idle.pop(file, None):
        return connection
    connection = sqlite3.connect(
        file, BUSY_TIMEOUT_SECONDS, check_same_thread=False, factory=LastingConnection
    )
    connection.file = file
    if instance_files.is_kept_by_daglens(file):
        # In WAL mode this survives any crash of a process. A power cut may lose the last events.
        connection.execute("pragma synchronous = normal")
    return connection


@contextlib.contextmanager
def unsynced(engines: Any = NullPool) -> Generator[None, None, None]:
    """For files that are thrown away: waiting for the disk is most of the cost of a new schema."""

    def skip_syncing(connection: Any, _: object) -> None:
        connection.execute("pragma synchronous = off")

    event.listen(engines, "connect", skip_syncing)
    try:
        yield
    finally:
        event.remove(engines, "connect", skip_syncing)


def create_shard(storage: Any, file: str) -> None:
    """Dagster makes one empty shard, and each run gets a copy."""
    global _empty_shard
    if not _empty_shard:
        with tempfile.TemporaryDirectory() as folder:
            template = Path(folder, "shard.db")
            engine = sqlalchemy.create_engine(f"sqlite:///{template}", poolclass=NullPool)
            with unsynced(engine):
                storage._initdb(engine)
            _empty_shard = template.read_bytes()
    draft = Path(f"{file}.{os.getpid()}.new")
    try:
        with open(draft, "wb") as copy:
            copy.write(_empty_shard)
            if not instance_files.is_kept_by_daglens(file):
                copy.flush()
                os.fsync(copy.fileno())
        # Another process of the run may be here too, and may already have written an event.
        with instance_files.turn_at(os.path.dirname(file)):
            if not os.path.exists(file):
                draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
