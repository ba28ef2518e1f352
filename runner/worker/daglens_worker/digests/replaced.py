"""Tells whether a file was written again with the same bytes.

A plain run takes no digest of a large value. Its stored file then stands in for that digest.
"""

from __future__ import annotations

import contextlib
import hashlib
import os
from typing import NamedTuple

MAX_BYTES = 2 << 30
CHUNK_BYTES = 1 << 20


class Contents(NamedTuple):
    size: int
    digest: bytes
    modified_ms: float


def contents_of(path: str) -> Contents | None:
    with contextlib.suppress(OSError):
        found = os.stat(path)
        if os.path.isfile(path) and found.st_size <= MAX_BYTES:
            return Contents(found.st_size, digest_of(path), found.st_mtime_ns / 1e6)
    return None


def still_holds(path: str, before: Contents) -> bool:
    return os.path.getsize(path) == before.size and digest_of(path) == before.digest


def digest_of(path: str) -> bytes:
    hasher = hashlib.sha256()
    with open(path, "rb") as file:
        while chunk := file.read(CHUNK_BYTES):
            hasher.update(chunk)
    return hasher.digest()
