"""Prepares the heap of a process that will be forked many times.

A fork copies each page that it writes to. Freed blocks lie all over the heap and are handed out
first, so a fork's new objects would cost a page each. With the gaps filled, they share fresh pages.
"""

from __future__ import annotations

import contextlib
import ctypes
import gc
from typing import Any, Generator

# Python serves blocks up to 512 bytes itself. Larger gaps go first, or they would be cut up.
SMALL_SIZES = range(16, 513, 16)
LARGE_SIZES = (16_384, 4_096, 2_048, 1_024, 520, 248, 120, 56, 24)
# This many bytes of neighbouring blocks show that the allocator has run out of gaps.
FRESH_BYTES = 12_000
# For an allocator that never hands out neighbours, such as a preloaded one.
MAX_BYTES_OF_A_SIZE = 250_000
OBJECTS_BETWEEN_COLLECTIONS = 100_003

_has_gaps = False


@contextlib.contextmanager
def rarely_collected() -> Generator[None, None, None]:
    """An import makes little garbage, and looking for it takes a tenth of its time."""
    usual = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        # The import may have chosen a threshold of its own.
        if gc.get_threshold()[0] == OBJECTS_BETWEEN_COLLECTIONS:
            gc.set_threshold(usual[0])


def forget_subclass_checks(bases: list[type]) -> None:
    """An abstract class, and each below it, remembers every class that was found not to be one."""
    for base in bases:
        if clear := getattr(base, "_abc_caches_clear", None):
            clear()
        forget_subclass_checks(type.__subclasses__(base))


def trim() -> None:
    """Only glibc can hand whole free pages back."""
    if hand_back := getattr(ctypes.PyDLL(None), "malloc_trim", None):
        hand_back(0)


def note_gaps() -> None:
    """They are left until the next fork, since work that comes before it can use them."""
    global _has_gaps
    _has_gaps = True


def fill_noted_gaps() -> None:
    global _has_gaps
    if _has_gaps:
        _has_gaps = False
        fill_gaps()


def fill_gaps() -> None:
    program = ctypes.PyDLL(None)
    trim()
    for size in SMALL_SIZES:
        exhaust(program.PyObject_Malloc, size)
    for size in LARGE_SIZES:
        exhaust(program.malloc, size)


def exhaust(allocate: Any, size: int) -> None:
    """The blocks are never used or freed, so they dirty no page."""
    allocate.argtypes, allocate.restype = [ctypes.c_size_t], ctypes.c_size_t
    last = in_a_row = 0
    for _ in range(MAX_BYTES_OF_A_SIZE // size):
        address = allocate(size)
        # Neighbours may have the end of one pool and the header of the next between them.
        in_a_row = in_a_row + 1 if 0 < address - last <= 2 * size + 64 else 0
        last = address
        if in_a_row > 2 and in_a_row * size > FRESH_BYTES:
            return
