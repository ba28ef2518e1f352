"""A hash with a budget."""

from __future__ import annotations

import hashlib
from typing import Any, NamedTuple


class Unprovable(Exception):
    """Equal digests would not show that the data is equal, or the budget is spent."""


class Budget(NamedTuple):
    bytes: int
    # Each costs a call in Python, of about a microsecond.
    objects: int


class Hasher:
    def __init__(self, budget: Budget) -> None:
        self._bytes_left, self._objects_left = budget
        self._hash = hashlib.sha256()

    def spend(self, objects: int) -> None:
        self._objects_left -= objects
        if self._objects_left < 0:
            raise Unprovable

    def make_room(self, size: int) -> None:
        """Comes before any copy of that size is made."""
        if size > self._bytes_left:
            raise Unprovable

    def add(self, data: Any) -> None:
        """Takes a flat buffer. Its length goes first, so that no two sequences run together."""
        size = memoryview(data).nbytes
        self.make_room(size)
        self._bytes_left -= size
        self._hash.update(b"%d:" % size)
        self._hash.update(data)

    def add_text(self, *facts: object) -> None:
        self.add(ascii(facts).encode())

    def begin_part(self) -> Any:
        """What is added from here to `end_part` gets a hash of its own."""
        outer, self._hash = self._hash, hashlib.sha256()
        return outer

    def end_part(self, outer: Any) -> bytes:
        part, self._hash = self._hash, outer
        return part.digest()

    def result(self) -> str:
        return self._hash.hexdigest()[:32]


def kind_of(value: object) -> tuple[str, str]:
    """The package and the name of its exact class, so that no library is imported to know one."""
    kind = type(value)
    return kind.__module__.partition(".")[0], kind.__name__
