"""Tells the user's files from installed ones, and makes sure that their latest text runs."""

from __future__ import annotations

import contextlib
import functools
import os
import py_compile
import sys
from importlib.machinery import SourceFileLoader
from importlib.util import cache_from_source
from pathlib import PurePath
from types import CodeType
from typing import Any

STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
WORKER = os.path.dirname(os.path.dirname(__file__)) + os.sep
CHECKED_HASH_FLAGS = b"\x03\x00\x00\x00"


def holds_packages(path: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(PurePath(path).parts)


def is_standard(file: str) -> bool:
    return file.startswith("<") or (file.startswith(STANDARD_LIBRARY) and not holds_packages(file))


@functools.lru_cache(maxsize=None)
def is_user_file(file: str) -> bool:
    """An editable install lies outside the package folders, so it counts as the user's."""
    return not (file.startswith(WORKER) or is_standard(file) or holds_packages(file))


def module_file(module: object) -> str:
    return names_in(module).get("__file__") or "<built-in>"


def names_in(module: object) -> dict[str, Any]:
    # Not `vars`, which would wake a module that loads lazily.
    return object.__getattribute__(module, "__dict__") if module is not None else {}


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
