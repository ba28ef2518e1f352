"""Ends a worker with all the effects of Python's own exit, at a fraction of its cost.

Python would spend longer on taking Dagster's modules apart than the step took. What matters is
done here: threads are joined, exit handlers run, and what the user's code left open is closed.
"""

from __future__ import annotations

import atexit
import contextlib
import ctypes
import gc
import io
import os
import sys
import threading
from pathlib import PurePath
from types import FunctionType, ModuleType
from typing import Any, NoReturn

from daglens_worker import warm_modules
from daglens_worker.user_code import is_user_file, module_file, names_in

_libc: Any = None if sys.platform == "win32" else ctypes.CDLL(None)


def finish() -> NoReturn:
    if _libc is None:
        sys.exit(0)
    try:
        threading._shutdown()  # pyright: ignore
        atexit._run_exitfuncs()
        drop_user_globals()
        gc.collect()
        finalize_survivors()
        sys.stdout.flush()
        sys.stderr.flush()
        _libc.fflush(None)
    finally:
        os._exit(0)


def drop_user_globals() -> None:
    """Newest first, so that a finalizer still finds the names that were defined before it."""
    for name in warm_modules.since_mark():
        module = sys.modules.get(name)
        if is_user_file(module_file(module)):
            names = names_in(module)
            for key in reversed(list(names)):
                if not (str(key).startswith("__") or is_kept(names.get(key))):
                    names.pop(key, None)


def is_kept(value: object) -> bool:
    return issubclass(type(value), (ModuleType, FunctionType, type, str, int, PurePath))


def finalize_survivors() -> None:
    """Wrappers go before what they wrap, or gzip would write its trailer to a closed file."""
    objects = gc.get_objects()
    finalized = {kind for kind in set(map(type, objects)) if hasattr(kind, "__del__")}
    survivors: list[Any] = sorted((o for o in objects if type(o) in finalized), key=depth)
    for method in ("flush", "__del__"):
        for survivor in survivors:
            if method == "__del__" or isinstance(survivor, io.IOBase):
                with contextlib.suppress(Exception):
                    getattr(survivor, method)()


def depth(survivor: object) -> int:
    layers = (io.RawIOBase, (io.BufferedWriter, io.BufferedRandom), io.BufferedIOBase, io.IOBase)
    return next((-n for n, layer in enumerate(layers) if issubclass(type(survivor), layer)), -9)
