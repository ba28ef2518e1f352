"""Notes what a step does besides returning a value. The value then may not be all of its result."""

from __future__ import annotations

import contextlib
import os
import re
import sys
from typing import Any, Generator

from daglens_worker.digests.values import ValueHasher

WRITING = os.O_WRONLY | os.O_RDWR
PROGRAMS = ("subprocess.Popen", "os.system", "os.posix_spawn", "os.spawn", "os.fork")
EVENTS = frozenset({"open", "os.rename", "sqlite3.connect", "socket.connect", *PROGRAMS})
# Python announces nothing of what these do.
NATIVE_CLIENTS = (
    *("psycopg", "psycopg2", "pyodbc", "pymssql", "MySQLdb", "oracledb"),
    *("adbc_driver_manager", "deltalake", "pyiceberg"),
)
NATIVE_WRITERS = ("duckdb", "polars", "pyarrow", "h5py")
# A value of no more parts than this may be the receipt for data that went elsewhere.
RECEIPT_VALUES = 50

NAME = re.compile(r"[A-Za-z_\"`][\w.$\"`-]*")
ADDRESS = re.compile(r"(?!https?:)\w+://.+|\S+\.(?:csv|tsv|parquet|jsonl?|arrow|pkl|db|duckdb)")
MAX_PATH_LENGTH = 1_024


class Effects:
    def __init__(self) -> None:
        # Dagster writes here whenever a step logs.
        self.own_folders: tuple[str, ...] = ()
        # A resource may have opened these before the step's body began.
        self._databases: dict[str, object] = {}
        self._has_connected = False
        self._is_in_body = False
        self.begin_step()

    def begin_step(self) -> None:
        self._written: set[str] = set()
        self._appended: set[str] = set()
        self._stored: set[str] = set()
        self.has_run_program = False

    def begin_output(self) -> None:
        self._stored.clear()

    def hear(self, event: str, args: tuple[Any, ...]) -> None:
        if event == "sqlite3.connect":
            self.note_database(re.sub(r"^file:|\?.*", "", os.fsdecode(args[0])))
        elif event == "socket.connect":
            self._has_connected = True
        elif event in PROGRAMS:
            self.has_run_program |= self._is_in_body
        elif event == "os.rename":
            (self._written if self._is_in_body else self._stored).update(self._paths(args[1]))
        elif args[2] & WRITING:
            written = self._appended if args[2] & os.O_APPEND else self._written
            (written if self._is_in_body else self._stored).update(self._paths(args[0]))

    def note_database(self, name: Any) -> None:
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

    def stored_files(self) -> list[str]:
        """Those that the IO manager wrote for the latest output."""
        return sorted(filter(os.path.isfile, self._stored))

    def may_hide_result(self, value: ValueHasher, has_unwatched_ops: bool) -> bool:
        """Whether a reader of the value could find other data behind it, though it is the same."""
        texts = set(value.texts)
        appended = {os.path.basename(path).partition(".")[0] for path in self._appended}
        if self.files() or texts & appended or names_a_place(value):
            return True
        if value.has_array or value.plain_values > RECEIPT_VALUES:
            return False
        if self._has_connected or self.has_run_program or is_any_loaded(NATIVE_CLIENTS):
            return True
        is_unseen = has_unwatched_ops or is_any_loaded(NATIVE_WRITERS)
        return is_unseen and any(map(NAME.fullmatch, texts))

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
