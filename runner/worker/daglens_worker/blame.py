"""Tells a fault of the worker from one of the user's code, by the frames that it came through."""

from __future__ import annotations

import importlib
import os
import traceback
from types import ModuleType
from typing import Any, cast

from daglens_worker.channel import Json
from daglens_worker.errors import describe_exception, unsupported_change
from daglens_worker.user_code import WORKER, is_a, is_standard, is_user_file, names_in

PACKAGE = os.path.dirname(__file__) + os.sep
# These only pass the user's calls on.
GO_BETWEENS = tuple(
    PACKAGE + name
    for name in (
        f"sharing{os.sep}",
        "after_import.py",
        "dbt_process.py",
        "duckdb_support.py",
        os.path.join("digests", "native_writers.py"),
    )
)
IMPORTERS = ("<frozen importlib", importlib.__file__)


def reply_to(error: BaseException, has_user_code: bool) -> Json:
    """`has_user_code` says that this process has been asked to load a code location."""
    files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
    raised_by_us = is_raised_by_us(files)
    if raised_by_us and misses_part_of_dagster(error):
        return {"refusal": unsupported_change(str(error).partition(" (")[0]).details}
    # What an import raises is about the imported file, though that has no frame if it is missing.
    is_ours = raised_by_us and not any(file.startswith(IMPORTERS) for file in files)
    if has_user_code and not is_ours:
        return {"error": describe_exception(error)}
    return {"refusal": {"kind": "worker-failed", "error": describe_exception(error, hidden=())}}


def is_raised_by_us(files: list[str]) -> bool:
    raiser = next((file for file in reversed(files) if not is_standard(file)), "")
    in_worker = raiser.startswith(WORKER) and not raiser.startswith(GO_BETWEENS)
    return in_worker and not any(map(is_user_file, files))


def misses_part_of_dagster(error: BaseException) -> bool:
    """Whether it tells of a module or a name that Dagster has moved."""
    if isinstance(error, ImportError):
        module = error.name
    elif isinstance(error, AttributeError):
        owner: Any = getattr(error, "obj", None)
        kind: Any = owner if is_a(owner, type) else type(cast(object, owner))
        module = names_in(owner).get("__name__") if is_a(owner, ModuleType) else kind.__module__
    else:
        return False
    return str(module).partition(".")[0] == "dagster"
