"""Makes DuckDB wait for a locked file, and keeps it safe to fork.

Dagster's slow, staggered starts let steps miss each other's locks by luck. Fast ones do not.
"""

from __future__ import annotations

import functools
import importlib.util
import inspect
import os
import sys
import time
from importlib.machinery import ModuleSpec
from types import FrameType
from typing import Any, Callable

from daglens_worker import steps

DEFAULT_WAIT_SECONDS = 300
# How DuckDB words a held lock, on POSIX and on Windows.
LOCK_MESSAGES = ("Could not set lock", "being used by another process", "already open in")
QUERY_FUNCTIONS = ("execute", "sql", "query", "from_query")
CALL = compile("__daglens_query__()", __file__, "eval")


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
        duckdb.connect = patient_connect(duckdb.connect)
        for owner in (duckdb, duckdb.DuckDBPyConnection):
            for name in QUERY_FUNCTIONS if hasattr(owner, "extract_statements") else ():
                setattr(
                    owner, name, patient_query(duckdb, getattr(owner, name), owner is not duckdb)
                )
        # 1.x opens this at import, with threads that a fork loses. It is reopened on demand.
        if self.forks and duckdb.__version__.startswith("1."):
            default: Any = duckdb.default_connection
            (default if hasattr(default, "close") else default()).close()


def patch_on_import(forks: bool) -> None:
    sys.meta_path.insert(0, PatchingFinder(forks))


def patient_connect(connect: Any) -> Any:
    @functools.wraps(connect)
    def connect_when_free(*args: Any, **kwargs: Any) -> Any:
        return when_free(lambda: connect(*args, **kwargs))

    return connect_when_free


def patient_query(duckdb: Any, stock: Any, is_method: bool) -> Any:
    """A query reaches DuckDB as it was written. After a lock, what is left of it is sent again."""

    @functools.wraps(stock)
    def query_when_free(*args: Any, **kwargs: Any) -> Any:
        caller, given = sys._getframe(0).f_back, list(args)

        def resume(file: str) -> bool:
            holder, key = (given, int(is_method)) if len(given) > is_method else (kwargs, "query")
            return cut_at_lock(args[0] if is_method else duckdb, holder, key, file)

        return when_free(lambda: call_from(caller, stock, *given, **kwargs), resume)

    return query_when_free


def cut_at_lock(connection: Any, arguments: Any, query: int | str, file: str) -> bool:
    """Drops the statements that ran before the lock was met. False if there is no telling which."""
    text = arguments[query]
    statements: list[Any] = connection.extract_statements(text) if isinstance(text, str) else []
    if len(statements) <= 1:
        return True
    attaching: list[str] = [each.query for each in statements if each.type.name == "ATTACH"]
    named = [each for each in attaching if os.path.basename(file) in each] or attaching
    if len(named) != 1 or text.count(named[0]) != 1:
        return False
    arguments[query] = text[text.index(named[0]) :]
    return True


def call_from(caller: FrameType | None, function: Any, /, *args: Any, **kwargs: Any) -> Any:
    """DuckDB looks for a table among the variables of the frame that calls it."""
    call = functools.partial(function, *args, **kwargs)
    if caller is None:
        return call()
    code, variables = caller.f_code, caller.f_locals
    names = {**variables, "__daglens_query__": call}
    # Before Python 3.13, the frame keeps that copy, and so what its code goes on to delete.
    is_copy = code.co_flags & inspect.CO_OPTIMIZED and type(variables) is dict
    if is_copy and sys.getrefcount(variables) <= 3:
        for name in (*code.co_varnames, *code.co_cellvars, *code.co_freevars):
            variables.pop(name, None)
    return eval(CALL, caller.f_globals, names)


def when_free(attempt: Callable[[], Any], resume: Callable[[str], bool] | None = None) -> Any:
    began, waiting = time.monotonic(), False
    try:
        while True:
            try:
                return attempt()
            except sys.modules["duckdb"].IOException as error:
                waited = time.monotonic() - began
                patience = float(os.environ.get("DAGLENS_LOCK_WAIT", DEFAULT_WAIT_SECONDS))
                if waited >= patience or not any(text in str(error) for text in LOCK_MESSAGES):
                    raise
                path = "".join(str(error).split('"')[1:2])
                if resume and not resume(path):
                    raise
                if not waiting:
                    waiting = True
                    steps.report_wait({"on": "lock", "path": os.path.abspath(path)})
            time.sleep(min(0.01 + waited / 20, 0.2))
    finally:
        if waiting:
            steps.report_wait(None)
