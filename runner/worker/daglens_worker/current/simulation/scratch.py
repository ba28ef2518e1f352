"""Moves every Dagster instance of this process onto a copy of the record."""

from __future__ import annotations

import contextlib
import os
from typing import Any

import dagster as dg
import sqlalchemy as sql
from dagster._core.instance.ref import InstanceRef

from daglens_worker.current.instance import instance, open_ref
from daglens_worker.errors import refuse, unsupported_change
from daglens_worker.shared.patches import lasting_connections
from daglens_worker.shared.patching import Field

STORAGES = ("_event_storage", "_run_storage", "_schedule_storage", "_local_artifact_storage")
# Rows keep their ids, since the cursors of sensors point at those.
EVENT_TABLES = (
    "event_logs",
    "asset_keys",
    "asset_event_tags",
    "asset_check_executions",
    "dynamic_partitions",
)
RUN_TABLES = ("runs", "run_tags", "kvs")
ROWS_AT_A_TIME = 2_000

_until_exit = contextlib.ExitStack()


def move_to(folder: str) -> None:
    """The instance keeps its settings."""
    for name in STORAGES:
        if reason := Field("dagster", f"DagsterInstance.{name}").misfit():
            raise unsupported_change(reason)
    events, runs = instance().event_log_storage, instance().run_storage
    if not (hasattr(events, "index_connection") and hasattr(runs, "connect")):
        raise refuse("storage-not-sql")

    scratch = open_scratch(folder)
    log = scratch.event_log_storage
    copy(events.index_connection, log.index_connection, EVENT_TABLES)
    copy(runs.connect, scratch.run_storage.connect, RUN_TABLES)

    # The user's code may hold an instance since its import, open another, or start a program.
    os.environ["DAGSTER_HOME"] = folder
    for name in STORAGES:
        redirect(name, getattr(scratch, name))


def open_scratch(folder: str) -> Any:
    with open(os.path.join(folder, "dagster.yaml"), "w") as settings:
        settings.write("telemetry: {enabled: false}\n")
    with lasting_connections.unsynced():
        scratch = _until_exit.enter_context(open_ref(InstanceRef.from_dir(folder)))
        log = scratch.event_log_storage
        shard = log.run_connection

        def one_for_all(run_id: str | None = None) -> Any:
            """A file for each pretend run would cost more than its events."""
            return shard("pretend")

        log.run_connection = one_for_all
        # These stay open, and so unsynced. No connection of the user's may be.
        for connect in (log.index_connection, log.run_connection, scratch.run_storage.connect):
            with connect():
                pass
    return scratch


def redirect(name: str, storage: Any) -> None:
    """An instance in memory is harmless, and keeps its own storage."""

    def get(owner: Any) -> Any:
        return owner.__dict__[name] if owner.is_ephemeral else storage

    def keep(owner: Any, own: Any) -> None:
        owner.__dict__[name] = own

    def register(_: Any) -> None:
        """Each new instance calls this, and Dagster's own allows that once."""

    storage.register_instance = register
    setattr(dg.DagsterInstance, name, property(get, keep))


def copy(source: Any, target: Any, tables: tuple[str, ...]) -> None:
    with source() as old, target() as new:
        for name in filter(sql.inspect(old).has_table, tables):
            theirs = sql.Table(name, sql.MetaData(), autoload_with=old, resolve_fks=False)
            ours = sql.Table(name, sql.MetaData(), autoload_with=new, resolve_fks=False)
            new.execute(ours.delete())
            query = sql.select(*(column for column in theirs.c if column.name in ours.c))
            if name == "event_logs":
                # A database server keeps each run's whole log here. The last row carries the count.
                last = sql.select(sql.func.max(theirs.c.id)).scalar_subquery()
                query = query.where(sql.or_(theirs.c.asset_key.isnot(None), theirs.c.id == last))
            for rows in old.execute(query).mappings().partitions(ROWS_AT_A_TIME):
                new.execute(ours.insert(), [dict(row) for row in rows])
