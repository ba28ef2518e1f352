"""Makes DuckDB wait for a locked file, and keeps it safe to fork.

Dagster's slow, staggered starts let steps miss each other's locks by luck. Fast ones do not.
"""

from __future__ import annotations

import functools
import importlib.util
import os
import sys
import time
from importlib.machinery import ModuleSpec
from typing import Any

from daglens_worker import steps

DEFAULT_WAIT_SECONDS = 300
# How DuckDB words a held lock, on POSIX and on Windows.
LOCK_MESSAGES = ("Could not set lock", "being used by another process", "already open in")


class PatchingFinder:
    def __init__(self, forks: bool) -> None:
        self.forks = forks
        self.finding = False

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name != "duckdb" or self.finding:
            return None
        self.finding = True
        try:
            spec: Any = importlib.util.find_spec(name)
        finally:
            self.finding = False
        if spec and spec.loader:
            spec.loader.exec_module = functools.partial(self.load, spec.loader.exec_module)
        return spec

    def load(self, exec_module: Any, duckdb: Any) -> None:
        exec_module(duckdb)
        if not hasattr(duckdb, "IOException"):
            return
        duckdb.connect = patient(duckdb.connect, duckdb.IOException)
        # 1.x opens this at import, with threads that a fork loses. It is reopened on demand.
        if self.forks and duckdb.__version__.startswith("1."):
            default: Any = duckdb.default_connection
            (default if hasattr(default, "close") else default()).close()


def patch_on_import(forks: bool) -> None:
    sys.meta_path.insert(0, PatchingFinder(forks))


def patient(connect: Any, io_exception: type[Exception]) -> Any:
    @functools.wraps(connect)
    def connect_when_free(*args: Any, **kwargs: Any) -> Any:
        path = str(args[0] if args else kwargs.get("database", ""))
        patience = float(os.environ.get("DAGLENS_LOCK_WAIT", DEFAULT_WAIT_SECONDS))
        began, waiting = time.monotonic(), False
        try:
            while True:
                try:
                    return connect(*args, **kwargs)
                except io_exception as error:
                    waited = time.monotonic() - began
                    if waited >= patience or not any(text in str(error) for text in LOCK_MESSAGES):
                        raise
                if not waiting:
                    waiting = True
                    steps.report_wait({"on": "lock", "path": os.path.abspath(path)})
                time.sleep(min(0.01 + waited / 20, 0.2))
        finally:
            if waiting:
                steps.report_wait(None)

    return connect_when_free
