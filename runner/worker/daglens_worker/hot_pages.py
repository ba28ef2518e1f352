"""Copies ahead of time the memory pages that a forked step is going to write to. Linux only.

A fork copies each page at its first write, one fault at a time, which is half of a small step's
cost. Steps write to much the same pages, so the first one leaves a list for the others. The list is
only a hint: a wrong entry costs a copy, and changes nothing.
"""

from __future__ import annotations

import contextlib
import ctypes
import itertools
import mmap
import os
import re
import struct
from typing import Iterator

MADV_POPULATE_WRITE = 23
# The top byte of a page's entry in `pagemap`, if it is in memory and this process's alone.
OWN_PAGES = re.compile(b"\x81+")
STRETCH = struct.Struct("NN")
MAX_STRETCHES = 2_048
# More than this in a row is a step's own data, and a larger mapping is only reserved.
MAX_PAGES_IN_A_ROW = 64
MAX_MAPPING_BYTES = 1 << 28

# Shared by all the forks of one import.
_stretches: mmap.mmap | None = None


def begin() -> None:
    global _stretches
    _stretches = mmap.mmap(-1, MAX_STRETCHES * STRETCH.size)


def note() -> None:
    if _stretches is None or any(STRETCH.unpack_from(_stretches)):
        return
    with contextlib.suppress(OSError):
        found = b"".join(itertools.islice(own_stretches(), MAX_STRETCHES))
        _stretches[: len(found)] = found


def copy() -> None:
    if _stretches is None:
        return
    advise = ctypes.CDLL(None).madvise
    advise.argtypes = [ctypes.c_size_t, ctypes.c_size_t, ctypes.c_int]
    for address, size in itertools.takewhile(any, STRETCH.iter_unpack(_stretches[:])):
        advise(address, size, MADV_POPULATE_WRITE)


def own_stretches() -> Iterator[bytes]:
    page = mmap.PAGESIZE
    with open("/proc/self/maps", "rb") as maps, open("/proc/self/pagemap", "rb") as pagemap:
        for bounds in re.findall(rb"(?m)^(\w+)-(\w+) rw-p", maps.read()):
            start, end = (int(bound, 16) for bound in bounds)
            if end - start <= MAX_MAPPING_BYTES:
                entries = os.pread(pagemap.fileno(), (end - start) // page * 8, start // page * 8)
                for own in OWN_PAGES.finditer(entries[7::8]):
                    count = min(len(own[0]), MAX_PAGES_IN_A_ROW)
                    yield STRETCH.pack(start + own.start() * page, count * page)
