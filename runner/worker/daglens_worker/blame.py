"""Tells a fault of the worker from one of the user's code, by the frames that it came through."""

from __future__ import annotations

import importlib
import os
import traceback

from daglens_worker.channel import Json
from daglens_worker.errors import describe_exception
from daglens_worker.user_code import WORKER, is_standard, is_user_file

PACKAGE = os.path.dirname(__file__) + os.sep
# These only pass the user's calls on.
GO_BETWEENS = (f"{PACKAGE}sharing{os.sep}", f"{PACKAGE}duckdb_support.py")
IMPORTERS = ("<frozen importlib", importlib.__file__)


def reply_to(error: BaseException, has_user_code: bool) -> Json:
    """`has_user_code` says that this process has been asked to load a code location."""
    if has_user_code and not is_ours(error):
        return {"error": describe_exception(error)}
    return {"refusal": {"kind": "worker-failed", "error": describe_exception(error, hidden=())}}


def is_ours(error: BaseException) -> bool:
    files = [frame.f_code.co_filename for frame, _ in traceback.walk_tb(error.__traceback__)]
    # What an import raises is about the imported file, though that has no frame if it is missing.
    if any(is_user_file(file) or file.startswith(IMPORTERS) for file in files):
        return False
    raiser = next((file for file in reversed(files) if not is_standard(file)), "")
    return raiser.startswith(WORKER) and not raiser.startswith(GO_BETWEENS)
