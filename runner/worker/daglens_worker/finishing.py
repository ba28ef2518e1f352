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
from daglens_worker.steps import CONTROL_THREAD
from daglens_worker.user_code import is_user_file, module_file, names_in

_libc: Any = ctypes.CDLL("ucrtbase" if sys.platform == "win32" else None)


def finish(in_fork: bool = False) -> NoReturn:
    try:
        threading._shutdown()  # pyright: ignore
        atexit._run_exitfuncs()
        close_what_is_left()
        sys.stdout.flush()
        sys.stderr.flush()
        _libc.fflush(None)
        is_alone = in_fork and runs_nothing_else()
        channel.send({"finished": True, "letsGo": is_alone})
        if is_alone:
            # The system frees a process's memory before its locks, which takes a while.
            os.closerange(0, max(map(int, os.listdir("/proc/self/fd"))) + 1)
    finally:
        os._exit(0)


def runs_nothing_else() -> bool:
    """Another thread could still write to a file."""
    ours = 1 + sum(thread.name == CONTROL_THREAD for thread in threading.enumerate())
    return len(os.listdir("/proc/self/task")) == ours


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
