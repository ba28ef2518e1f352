"""Tells the user's files from installed ones."""

from __future__ import annotations

import functools
import os
from pathlib import PurePath
from typing import Any

STANDARD_LIBRARY = os.path.dirname(os.__file__) + os.sep
WORKER = os.path.dirname(os.path.dirname(__file__)) + os.sep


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
