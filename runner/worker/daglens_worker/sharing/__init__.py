"""Finds out whether an import may be shared by the processes that are forked after it."""

from __future__ import annotations

import sys

from daglens_worker import duckdb_support, heap
from daglens_worker.channel import Json
from daglens_worker.import_watch import import_libraries, watch_calls
from daglens_worker.sharing import bytecode


def begin(forks: bool) -> None:
    """Comes before any import that is not of the standard library."""
    bytecode.forbid_stale_bytecode()
    duckdb_support.patch_on_import(forks)


def calls_around(backend: Json, forks: bool, databases: str | None) -> Json:
    """`databases` is the folder of the instance's SQLite files, which no fork finds open."""
    return {**watch_calls(backend, forks, databases), "preload": preload}


def preload(names: list[str]) -> None:
    import_libraries(names)
    heap.fill_gaps()


def after_fork() -> None:
    # Python reseeds `random` by itself.
    if numpy_random := sys.modules.get("numpy.random"):
        numpy_random.seed()
