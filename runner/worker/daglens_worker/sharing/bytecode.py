"""Makes sure that the latest text of the user's files runs."""

from __future__ import annotations

import contextlib
import py_compile
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import cache_from_source
from types import CodeType

from daglens_worker.user_code import is_user_file

CHECKED_HASH_FLAGS = b"\x03\x00\x00\x00"

_stock_get_code = SourceFileLoader.get_code


def latest_code(loader: SourceFileLoader, name: str) -> CodeType | None:
    """Python trusts a cache by size and whole seconds, which a quick edit leaves the same.

    The user's files get caches that are checked by content, in subprocesses as well.
    """
    path = loader.path
    if type(loader) is SourceFileLoader and is_user_file(path) and not is_checked_by_content(path):
        if not sys.dont_write_bytecode:
            with contextlib.suppress(OSError, py_compile.PyCompileError):
                mode = py_compile.PycInvalidationMode.CHECKED_HASH
                py_compile.compile(path, doraise=True, invalidation_mode=mode)
        if not is_checked_by_content(path):
            return loader.source_to_code(loader.get_data(path), path)
    return _stock_get_code(loader, name)


def is_checked_by_content(source: str) -> bool:
    try:
        with open(cache_from_source(source), "rb") as cache:
            return cache.read(8)[4:] == CHECKED_HASH_FLAGS
    except OSError:
        return False
