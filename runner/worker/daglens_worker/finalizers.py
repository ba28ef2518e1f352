"""Runs the finalizers of the objects that are still alive as a worker ends."""

from __future__ import annotations

import contextlib
import ctypes
import gc
import io
import itertools
import sys
import threading
import traceback
import weakref
from types import FrameType, FunctionType, ModuleType
from typing import Any, Callable

from daglens_worker.steps import CONTROL_THREAD
from daglens_worker.user_code import is_a

# The collector lists no frozen object, so those that have a finalizer are remembered here.
_frozen: list[Callable[[], object]] = []

# Python's own call, which runs each object's finalizer once at most.
_call_finalizer = ctypes.PYFUNCTYPE(None, ctypes.py_object)(
    ("PyObject_CallFinalizer", ctypes.pythonapi)
)


def freeze() -> None:
    """Takes all objects out of the collector's sight, or a fork would copy the page of each."""
    for each in with_finalizer(gc.get_objects()):
        try:
            _frozen.append(weakref.ref(each))
        except TypeError:
            _frozen.append(lambda kept=each: kept)
    gc.freeze()


def frozen() -> list[object]:
    """The objects with a finalizer that were alive at a freeze. One that has gone is None."""
    return [find() for find in _frozen]


def run(first: list[object], spared: set[int]) -> None:
    """After those, the oldest go first, since an object may rely on the parts that it has made."""
    alive = with_finalizer([*first, *frozen(), *gc.get_objects()])
    alive = [each for each in alive if id(each) not in spared]
    streams: list[Any] = sorted(filter(may_hold_output, alive), key=depth)
    for each in itertools.filterfalse(is_stream, alive):
        _call_finalizer(ctypes.py_object(each))
    for stream in streams:
        with contextlib.suppress(Exception):
            stream.flush()
    for stream in streams:
        _call_finalizer(ctypes.py_object(stream))


def with_finalizer(objects: list[object]) -> list[object]:
    types = list(map(type, objects))
    kinds = {kind for kind in set(types) if hasattr(kind, "__del__")}
    return list(itertools.compress(objects, map(kinds.__contains__, types)))


def held_by_threads() -> set[int]:
    """Python never finalizes what a daemon thread still holds, and may be blocked in."""
    frames = sys._current_frames()
    held: list[Any] = []
    for thread in threading.enumerate():
        if thread is not threading.current_thread() and thread.name != CONTROL_THREAD:
            stack = traceback.walk_stack(frames[thread.ident]) if thread.ident in frames else ()
            held += [value for frame, _ in stack for value in list(frame.f_locals.values())]
    seen: set[int] = set()
    while held:
        value = held.pop()
        # Python clears modules, so what only they hold is let go.
        if id(value) not in seen and not is_a(value, (ModuleType, FrameType, type)):
            seen.add(id(value))
            held += (
                (value.__closure__ or ()) if is_a(value, FunctionType) else gc.get_referents(value)
            )
    return seen


def may_hold_output(value: Any) -> bool:
    """A reader has nothing to lose, and its lock may be held by a thread."""
    with contextlib.suppress(ValueError):
        is_reader = type(value) in (io.BufferedReader, io.TextIOWrapper) and not value.writable()
        return is_stream(value) and not is_reader
    return False


def is_stream(value: object) -> bool:
    return is_a(value, io.IOBase)


def depth(stream: object) -> int:
    """Wrappers go before what they wrap, or gzip would write its trailer to a closed file."""
    layers = (io.RawIOBase, (io.BufferedWriter, io.BufferedRandom), io.BufferedIOBase, io.IOBase)
    return next(-n for n, layer in enumerate(layers) if is_a(stream, layer))
