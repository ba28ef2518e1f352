"""Where a Dagster instance and its settings are on disk. Dagster is not imported here."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import hashlib
import os
import sys
from typing import Any, Generator, NamedTuple

from daglens_worker.channel import Json
from daglens_worker.environment import settings_files
from daglens_worker.errors import refuse


class SqliteFiles(NamedTuple):
    folder: str
    # The file that changes when any tool records something.
    log: str


class InstanceFiles(NamedTuple):
    home: str
    config_places: list[str]
    # None for other storage. That may hold sockets, so each process opens its own.
    sqlite: SqliteFiles | None


FOR_EVER = -1

_own_homes: list[str] = []
# For what is costly to find out about Dagster, once the worker has been given one.
cache_folder: list[str] = []


def instance_home(dagster_home: str | None, fallback: str) -> str:
    if not dagster_home:
        _own_homes.append(os.path.normcase(os.path.join(os.path.abspath(fallback), "")))
        os.makedirs(fallback, exist_ok=True)
        return fallback
    home = os.path.expanduser(dagster_home)
    if not (os.path.isabs(home) and os.path.isdir(home)):
        raise refuse("invalid-dagster-home", home=home)
    return home


def is_kept_by_daglens(file: str) -> bool:
    """Whether it is in the instance that stands in for a missing `DAGSTER_HOME`."""
    return os.path.normcase(file).startswith(tuple(_own_homes))


def config_places(home: str | None) -> list[str]:
    """Where dagster.yaml may be: in `home` if there is one, else beside the code, nearest last."""
    return [os.path.join(home, "dagster.yaml")] if home else settings_files("dagster.yaml")


def config_in_force(places: list[str]) -> str | None:
    return next(filter(os.path.isfile, reversed(places)), None)


@functools.lru_cache(maxsize=None)
def read_config(path: str) -> Json:
    """With all values as text. A worker does not outlive a change to the file."""
    import yaml

    if not os.path.isfile(path):
        return {}
    with open(path, "rb") as file:
        return yaml.load(file, yaml.BaseLoader) or {}


def settings_in(path: str) -> list[str]:
    """Two levels of keys, or a section with the class that it names. What is off is left out."""
    sections: dict[str, Json] = {name: value or {} for name, value in read_config(path).items()}
    return [
        f"{name}.{key}"
        for name, section in sections.items()
        for key in ([section["class"]] if "class" in section else section)
        if section.get(key) not in ("0", "false")
    ]


def sqlite_files(events: Any, log: str) -> SqliteFiles:
    """`events` is Dagster's event storage, whose folder is beside the other databases."""
    shards = os.path.dirname(events.path_for_shard("index"))
    return SqliteFiles(os.path.dirname(shards), log)


@contextlib.contextmanager
def turn_at(home: str) -> Generator[None, None, None]:
    """Processes share an instance, and must not create the same tables in its folders at once."""
    with contextlib.ExitStack() as stack:
        if sys.platform == "win32":
            kernel = ctypes.WinDLL("kernel32")
            name = hashlib.sha256(os.fsencode(os.path.normcase(os.path.realpath(home)))).hexdigest()
            mutex = kernel.CreateMutexW(None, False, f"daglens-{name}")
            stack.callback(kernel.CloseHandle, mutex)
            kernel.WaitForSingleObject(mutex, FOR_EVER)
            stack.callback(kernel.ReleaseMutex, mutex)
        else:
            import fcntl

            folder = os.open(home, os.O_RDONLY)
            stack.callback(os.close, folder)
            # A network file system may have no such locks.
            with contextlib.suppress(OSError):
                fcntl.flock(folder, fcntl.LOCK_EX)
        yield
