"""Makes DuckDB wait for a locked file, and keeps it safe to fork.

Dagster's slow, staggered starts let steps miss each other's locks by luck. Fast ones do not.
"""

from __future__ import annotations

import contextlib
import functools
import inspect
import math
import os
import sys
import time
from types import FrameType
from typing import Any, Callable

from daglens_worker.after_import import after_import
from daglens_worker.digests import native_writers

DEFAULT_WAIT_SECONDS = 300
# How DuckDB words a held lock, on POSIX, on Windows and under Wine.
LOCK_MESSAGES = (
    "Could not set lock",
    "being used by another process",
    "already open in",
    "Sharing violation",
)
QUERY_FUNCTIONS = ("execute", "sql", "query", "from_query")
CALL = compile("__daglens_query__()", __file__, "eval")


# In a step's dbt, the id of that step's process.
_step_of_dbt: str | None = None


def patch_on_import(forks: bool) -> None:
    after_import("duckdb", functools.partial(patch, forks))


def patch_in_dbt(step_process: str) -> None:
    global _step_of_dbt
    _step_of_dbt = step_process
    patch_on_import(forks=False)


def patch(forks: bool, duckdb: Any) -> None:
    if not hasattr(duckdb, "IOException"):
        return
    duckdb.connect = patient_connect(duckdb.connect)
    for owner in (duckdb, duckdb.DuckDBPyConnection):
        for name in QUERY_FUNCTIONS if hasattr(owner, "extract_statements") else ():
            setattr(owner, name, patient_query(duckdb, getattr(owner, name), owner is not duckdb))
    # 1.x opens this at import, with threads that a fork loses. It is reopened on demand.
    if forks and duckdb.__version__.startswith("1."):
        default: Any = duckdb.default_connection
        (default if hasattr(default, "close") else default()).close()


def patient_connect(connect: Any) -> Any:
    # Any number of long builds may be ahead of a dbt, and it holds no lock while it waits.
    seconds = math.inf if _step_of_dbt else DEFAULT_WAIT_SECONDS

    @functools.wraps(connect)
    def connect_when_free(*args: Any, **kwargs: Any) -> Any:
        connection = when_free(lambda: connect(*args, **kwargs), seconds=seconds)
        database = args[0] if args else kwargs.get("database")
        if _step_of_dbt:
            tell_step_of(database)
        else:
            native_writers.heard().note_database(database)
        return connection

    return connect_when_free


def tell_step_of(database: Any) -> None:
    """`dbt_process.py` names the file, and reads it."""
    with contextlib.suppress(KeyError, OSError, TypeError):
        path = os.fsencode(os.path.abspath(database))
        with open(os.environ["DAGLENS_DBT_DATABASES"], "ab") as notes:
            notes.write(path + b"\n")


def patient_query(duckdb: Any, stock: Any, is_method: bool) -> Any:
    """A query reaches DuckDB as it was written. After a lock, what is left of it is sent again."""

    @functools.wraps(stock)
    def query_when_free(*args: Any, **kwargs: Any) -> Any:
        caller, given = sys._getframe(0).f_back, list(args)
        is_given = len(given) > is_method
        if not _step_of_dbt:
            native_writers.note_query(given[is_method] if is_given else kwargs.get("query"))

        def resume(file: str) -> bool:
            holder, key = (given, int(is_method)) if is_given else (kwargs, "query")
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


def when_free(
    attempt: Callable[[], Any],
    resume: Callable[[str], bool] | None = None,
    seconds: float = DEFAULT_WAIT_SECONDS,
) -> Any:
    began, waiting = time.monotonic(), False
    try:
        while True:
            try:
                return attempt()
            except sys.modules["duckdb"].IOException as error:
                waited = time.monotonic() - began
                patience = float(os.environ.get("DAGLENS_LOCK_WAIT", seconds))
                if waited >= patience or not any(text in str(error) for text in LOCK_MESSAGES):
                    raise
                path = "".join(str(error).split('"')[1:2])
                # The step would let go only once its dbt had ended.
                is_own = _step_of_dbt and f"(PID {_step_of_dbt})" in str(error)
                if is_own or (resume and not resume(path)):
                    raise
                if not waiting:
                    waiting = True
                    announce_wait(os.path.abspath(path))
            time.sleep(min(0.01 + waited / 20, 0.2))
    finally:
        if waiting:
            announce_wait(None)


def announce_wait(path: str | None) -> None:
    """None ends the wait."""
    if not _step_of_dbt:
        # Imported here, since a dbt has no line to the runner.
        from daglens_worker import steps

        steps.report_wait({"on": "lock", "path": path} if path else None)
    elif path:
        print(f"dbt is waiting for the lock on {path}", file=sys.stderr, flush=True)
