"""Tells the user's files from installed ones."""

from __future__ import annotations

import contextlib
import functools
import os
import sys
from types import GetSetDescriptorType, MemberDescriptorType
from typing import Any

# Windows keeps the native modules beside the others, not among them.
STANDARD_LIBRARY = (
    os.path.dirname(os.__file__) + os.sep,
    os.path.join(sys.base_prefix, "DLLs", ""),
)
WORKER = os.path.dirname(os.path.dirname(__file__)) + os.sep


@functools.lru_cache(maxsize=None)
def holds_packages(path: str) -> bool:
    return not {"site-packages", "dist-packages"}.isdisjoint(path.replace("\\", "/").split("/"))


def is_standard(file: str) -> bool:
    return file.startswith("<") or (file.startswith(STANDARD_LIBRARY) and not holds_packages(file))


@functools.lru_cache(maxsize=None)
def is_user_file(file: str) -> bool:
    """An editable install lies outside the package folders, so it counts as the user's."""
    return not (file.startswith(WORKER) or is_standard(file) or holds_packages(file))


def module_file(module: object) -> str:
    """Takes any value of `sys.modules`."""
    file: Any = names_in(module).get("__file__")
    return file if is_a(file, str) and file else "<built-in>"


def names_in(module: object) -> dict[str, Any]:
    """Takes any value of `sys.modules`, and runs none of its code, which could wake a lazy one."""
    with contextlib.suppress(Exception):
        # From the base down, since a proxy's class may hide the real slot behind a property.
        for kind in reversed(type(module).__mro__):
            slot: Any = vars(kind).get("__dict__")
            if is_a(slot, (GetSetDescriptorType, MemberDescriptorType)):
                names = slot.__get__(module)
                return names if is_a(names, dict) else {}
    return {}


def is_a(value: object, kinds: type | tuple[type, ...]) -> bool:
    """`isinstance` would ask for `__class__`, which a proxy answers by loading or by raising."""
    return issubclass(type(value), kinds)
