"""Keeps a module that was edited after a value was built from being imported to load that value."""

from __future__ import annotations

import contextlib
import os
import sys
from importlib.machinery import PathFinder
from typing import Generator, Sequence

from daglens_worker.errors import refuse
from daglens_worker.user_code import is_user_file


class Guard:
    """A finder that finds nothing."""

    def __init__(self, since_ms: float) -> None:
        self.since_ms = since_ms

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> None:
        spec = PathFinder.find_spec(name, path)
        file = spec.origin if spec else None
        if file and is_user_file(file) and os.path.isfile(file):
            status = os.stat(file)
            # On Windows, `st_ctime` is the time of the file's creation.
            changed = status.st_mtime if os.name == "nt" else status.st_ctime
            if int(1000 * changed) > self.since_ms:
                raise refuse("edited-since-build", file=os.path.basename(file))


@contextlib.contextmanager
def refused(since_ms: float | None) -> Generator[None, None, None]:
    if since_ms is None:
        yield
        return
    guard = Guard(since_ms)
    sys.meta_path.insert(0, guard)
    try:
        yield
    finally:
        sys.meta_path.remove(guard)
