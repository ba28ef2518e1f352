"""Ends a worker with all the effects of Python's own exit, at a fraction of its cost.

Python would spend longer on taking Dagster's modules apart than the step took. What matters is
done here: threads are joined, exit handlers run, and what the user's code left open is closed.
"""

from __future__ import annotations

import atexit
import ctypes
import gc
import os
import sys
import threading
from typing import Any, NoReturn

from daglens_worker import finalizers, user_globals
from daglens_worker.channel import channel
from daglens_worker.user_code import is_user_file, module_file, names_in

_libc: Any = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)


def finish() -> NoReturn:
    try:
        threading._shutdown()  # pyright: ignore
        atexit._run_exitfuncs()
        close_what_is_left()
        sys.stdout.flush()
        sys.stderr.flush()
        _libc.fflush(None)
        channel.send({"finished": True})
    finally:
        os._exit(0)


def close_what_is_left() -> None:
    """Finalizers come first, while every name and file that they may need is still there."""
    held = list(user_globals.to_release())
    in_use = finalizers.held_by_threads()
    finalizers.run(first=[names[key] for names, key in held], spared=in_use)
    # A native object does its last work as it is freed.
    for names, key in held:
        if id(names.get(key)) not in in_use:
            release(names.pop(key, None))
    gc.collect()


def release(value: object) -> None:
    """An object of the user's own class may be in a frozen cycle, which no collection frees."""
    if is_user_file(module_file(sys.modules.get(type(value).__module__))):
        names_in(value).clear()
