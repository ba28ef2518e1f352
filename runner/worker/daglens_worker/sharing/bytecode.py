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


def forbid_stale_bytecode() -> None:
    """Python trusts a cache by size and whole seconds, which a quick edit leaves the same.

    The user's files get caches that are checked by content, in subprocesses as well.
    """
    stock_get_code = SourceFileLoader.get_code

    def get_code(self: SourceFileLoader, fullname: str) -> CodeType | None:
        if is_user_file(self.path) and not is_checked_by_content(self.path):
            if not sys.dont_write_bytecode:
                with contextlib.suppress(OSError, py_compile.PyCompileError):
                    mode = py_compile.PycInvalidationMode.CHECKED_HASH
                    py_compile.compile(self.path, doraise=True, invalidation_mode=mode)
            if not is_checked_by_content(self.path):
                return self.source_to_code(self.get_data(self.path), self.path)
        return stock_get_code(self, fullname)

    SourceFileLoader.get_code = get_code


def is_checked_by_content(source: str) -> bool:
    try:
        with open(cache_from_source(source), "rb") as cache:
            return cache.read(8)[4:] == CHECKED_HASH_FLAGS
    except OSError:
        return False
