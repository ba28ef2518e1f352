"""Notes what a step does besides returning a value. The value then may not be all of its result."""

from __future__ import annotations

import contextlib
import os
import re
import sys
from typing import Any, Generator

from daglens_worker.digests.replaced import Contents, contents_of, still_holds
from daglens_worker.digests.values import ValueHasher

WRITING = os.O_WRONLY | os.O_RDWR
PROGRAMS = ("subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn", "os.fork")
EVENTS = frozenset({"open", "os.rename", "sqlite3.connect", "socket.connect", *PROGRAMS})
# Python announces nothing of what these do.
NATIVE_CLIENTS = (
    *("psycopg", "psycopg2", "pyodbc", "pymssql", "MySQLdb", "oracledb"),
    *("adbc_driver_manager", "deltalake", "pyiceberg"),
    # A project may well have a `tables` of its own.
    *("h5py", "tables.hdf5extension", "netCDF4", "pyogrio", "fiona", "rasterio", "lance"),
)
# A value of no more parts than this may be the receipt for data that went elsewhere.
RECEIPT_VALUES = 50

NAME = re.compile(r"[A-Za-z_\"`][\w.$\"`-]*")
ADDRESS = re.compile(r"(?!https?:)\w+://.+|\S+\.(?:csv|tsv|parquet|jsonl?|arrow|pkl|db|duckdb)")
# As in "md:shop" or "dbname=shop".
REMOTE_DATABASE = re.compile(r"\w{2,}:|\w+=")
# What is added to any other file is taken for a log.
DATA_ENDINGS = (".csv", ".tsv", ".jsonl", ".ndjson")
MAX_PATH_LENGTH = 1_024


class Effects:
    def __init__(self) -> None:
        # Dagster writes here whenever a step logs.
        self.own_folders: tuple[str, ...] = ()
        # All the steps of the run are in this process, so a value may stay in its memory.
        self.shares_process = False
        # A resource may have opened these before the step's body began.
        self._databases: dict[str, object] = {}
        self._has_connected = False
        self._is_in_body = False
        self.begin_step()

    def begin_step(self) -> None:
        self._written: set[str] = set()
        self._appended: set[str] = set()
        self._stored: set[str] = set()
        self._stored_from: dict[str, object] = {}
        self._replaced: dict[str, Contents | None] = {}
        self._notes_replaced = False
        self.has_run_program = False
        self._has_written_elsewhere = False
        self._has_stored_elsewhere = False

    def begin_output(self, notes_replaced: bool) -> None:
        self._notes_replaced = notes_replaced
        self._replaced.clear()
        self._stored.clear()
        self._stored_from = {path: state_of(path) for path in self._databases}
        self._has_stored_elsewhere = False

    def hear(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "sqlite3.connect":
            self.note_database(re.sub(r"^file:|\?.*", "", os.fsdecode(args[0])))
        elif event == "socket.connect":
            self._has_connected = True
        elif event in PROGRAMS:
            self.has_run_program |= self._is_in_body
            self._has_stored_elsewhere |= not self._is_in_body
        elif event == "os.rename":
            (self._written if self._is_in_body else self._stored).update(self._paths(args[1]))
        elif args[2] & WRITING:
            for path in self._paths(args[0]):
                is_log = args[2] & os.O_APPEND and not path.endswith(DATA_ENDINGS)
                written = self._appended if is_log else self._written
                (written if self._is_in_body else self._stored).add(path)
                if self._notes_replaced and not self._is_in_body and path not in self._replaced:
                    self._replaced[path] = contents_of(path)

    def note_write(self, target: Any) -> None:
        """After a library has written by itself. `target` need not be a path."""
        if paths := list(filter(os.path.isfile, self._paths(target))):
            (self._written if self._is_in_body else self._stored).update(paths)
        elif self._is_in_body:
            self._has_written_elsewhere = True
        else:
            self._has_stored_elsewhere = True

    def note_database(self, name: Any) -> None:
        self._has_connected |= isinstance(name, str) and bool(REMOTE_DATABASE.match(name))
        for path in self._paths(name):
            self._databases.setdefault(path, state_of(path))

    @contextlib.contextmanager
    def watching_body(self) -> Generator[None, None, None]:
        self._databases = {path: state_of(path) for path in self._databases}
        self._is_in_body = True
        try:
            yield
        finally:
            self._is_in_body = False
            states = list(self._databases.items())
            self._written.update(path for path, state in states if state_of(path) != state)

    def files(self) -> list[str]:
        """Those that were written and are still there. A log that was added to is none of them."""
        return sorted(filter(os.path.isfile, self._written))

    def databases(self) -> list[str]:
        """The local ones that this process has connected to."""
        return sorted(filter(os.path.isfile, self._databases))

    def written_databases(self) -> list[str]:
        """Those that the step's body has changed."""
        return [path for path in self.databases() if path in self._written]

    def stored_databases(self) -> list[str]:
        """Those that the IO manager changed for the latest output."""
        return [
            path
            for path in self.databases()
            if state_of(path) != self._stored_from.get(path, self._databases[path])
        ]

    def stored_files(self) -> list[str]:
        """Those that the IO manager wrote for the latest output."""
        return sorted(filter(os.path.isfile, self._stored))

    def same_as_stored_at(self) -> float | None:
        """When the file that was just replaced was written, if it had the same bytes."""
        if len(self._replaced) != 1:
            return None
        [(path, before)] = self._replaced.items()
        return before.modified_ms if before and still_holds(path, before) else None

    def may_have_stored(self) -> bool:
        """Whether anything of the latest output may outlast this process."""
        has_changed = any(state_of(path) != state for path, state in self._databases.items())
        has_stored = bool(self._stored) or self._has_stored_elsewhere or has_changed
        return has_stored or self.has_written() or self._may_have_sent()

    def may_hide_result(self, value: ValueHasher, has_unwatched_ops: bool) -> bool:
        """Whether a reader of the value could find other data behind it, though it is the same."""
        texts = set(value.texts)
        appended = {os.path.basename(path).partition(".")[0] for path in self._appended}
        if self.has_written() or texts & appended or names_a_place(value):
            return True
        if value.has_array or value.plain_values > RECEIPT_VALUES:
            return False
        return self._may_have_sent() or (has_unwatched_ops and any(map(NAME.fullmatch, texts)))

    def has_written(self) -> bool:
        return self._has_written_elsewhere or bool(self.files())

    def _may_have_sent(self) -> bool:
        return self._has_connected or self.has_run_program or is_any_loaded(NATIVE_CLIENTS)

    def _paths(self, name: Any) -> list[str]:
        try:
            path = os.path.abspath(os.fsdecode(name))
        except (OSError, TypeError):  # It is a descriptor, or the working folder is gone.
            return []
        is_own = path.startswith(self.own_folders) or "__pycache__" in path
        return [] if is_own else [path]


def state_of(database: str) -> object:
    """A reader leaves an empty log, and a writer's changes may be in the log alone."""
    states: list[tuple[int, int]] = []
    for ending in ("", "-wal", ".wal"):
        with contextlib.suppress(OSError, ValueError):
            found = os.stat(database + ending)
            states += [(found.st_size, found.st_mtime_ns)] if found.st_size else []
    return states


def names_a_place(value: ValueHasher) -> bool:
    texts = {text for text in value.texts if len(text) < MAX_PATH_LENGTH}
    return any(ADDRESS.fullmatch(text) or os.path.exists(text) for text in texts)


def is_any_loaded(packages: tuple[str, ...]) -> bool:
    return any(name in sys.modules for name in packages)


effects = Effects()
