"""Lists what this process holds open: for each, something that identifies it, and its name."""

from __future__ import annotations

import contextlib
import ctypes
import os
import stat
import sys
from typing import Iterable, Iterator, Tuple

OpenFile = Tuple[object, str]

# The system hands out the lowest free number, so what an import opens is well below these.
MAX_DESCRIPTOR = 256
HANDLES_BEYOND_COUNT = 256
FILE_TYPE_DISK, FILE_TYPE_PIPE = 1, 3


def from_proc() -> Iterator[OpenFile]:
    for descriptor in os.listdir("/proc/self/fd"):
        with contextlib.suppress(OSError):
            yield int(descriptor), os.readlink(f"/proc/self/fd/{descriptor}")


if sys.platform == "win32":
    from ctypes import wintypes

    def by_probing(known: Iterable[str]) -> Iterator[OpenFile]:
        """Native code, such as DuckDB's, holds handles that have no descriptor."""
        kernel = ctypes.WinDLL("kernel32")
        count, name = wintypes.DWORD(), ctypes.create_unicode_buffer(32_768)
        kernel.GetProcessHandleCount(wintypes.HANDLE(-1), ctypes.byref(count))
        system = os.path.normcase(os.environ.get("SYSTEMROOT", "C:\\Windows") + os.sep)
        for handle in range(4, 4 * (count.value + HANDLES_BEYOND_COUNT), 4):
            kind = kernel.GetFileType(handle)
            if kind == FILE_TYPE_PIPE:
                yield handle, "a connection"
            elif kind == FILE_TYPE_DISK and kernel.GetFinalPathNameByHandleW(
                handle, name, len(name), 0
            ):
                path = name.value.replace("\\\\?\\UNC", "\\").replace("\\\\?\\", "")
                # Windows holds the working folder, and files of its own.
                if not (os.path.normcase(path).startswith(system) or os.path.isdir(path)):
                    yield handle, path

else:

    def by_probing(known: Iterable[str]) -> Iterator[OpenFile]:
        """A descriptor does not tell its path, so only files among `known` get their names."""
        names: dict[tuple[int, int], str] = {}
        for path in (os.devnull, *known):
            with contextlib.suppress(OSError):
                status = os.stat(path)
                names[status.st_dev, status.st_ino] = path
        for descriptor in range(MAX_DESCRIPTOR):
            try:
                status = os.fstat(descriptor)
            except OSError:
                continue
            unknown = "a file" if stat.S_ISREG(status.st_mode) else "a connection"
            yield descriptor, names.get((status.st_dev, status.st_ino), unknown)
