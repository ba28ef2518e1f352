"""Remembers what an import learned from the file system, to tell later whether it still holds."""

from __future__ import annotations

import array
import collections
import hashlib
import os
import stat
import sys
import time
from importlib.machinery import ModuleSpec
from typing import Any, Callable, Iterator, Sequence

from daglens_worker.channel import Json, without_none
from daglens_worker.user_code import holds_packages, is_standard

# An answer is made of whole numbers, whose hash is the same in every process.
Question = Callable[[str], object]

# A file that changes twice within one tick of its file system's clock keeps its times.
COARSEST_TICK_NS = 2_000_000_000

# These two are replaced by probes later.
_stat, _lstat = os.stat, os.lstat
_asked: set[tuple[Question, str]] = set()
_places: dict[str, Json | None] = {}


class States:
    """What one question found, packed. After a fork, each object touched costs a page fault."""

    def __init__(self) -> None:
        self.paths = bytearray()
        self.hashes = array.array("q")

    def add(self, path: str, state: int) -> None:
        self.paths += os.fsencode(path) + b"\0"
        self.hashes.append(state)

    def remove(self, path: str) -> None:
        others = [each for each in self if each[0] != path]
        self.paths = bytearray(b"".join(os.fsencode(other) + b"\0" for other, _ in others))
        self.hashes = array.array("q", (state for _, state in others))

    def __iter__(self) -> Iterator[tuple[str, int]]:
        return zip(os.fsdecode(bytes(self.paths)).split("\0"), self.hashes)


_states: dict[Question, States] = collections.defaultdict(States)


def take(question: Question, path: str, place: Json | None = None) -> None:
    """Comes before the read, so that a change in between shows. A miss is an answer too."""
    if (question, path) in _asked or "\0" in path:
        return
    _asked.add((question, path))
    known = read_now(question, path)
    _states[question].add(path, hash_of(known))
    if place:
        _places.setdefault(path, place)
    if question is version and is_recent(known):
        take(content, path)


def is_recent(known: tuple[int, ...] | None) -> bool:
    return known is not None and time.time_ns() - max(known[2:]) < COARSEST_TICK_NS


def take_late(path: str) -> None:
    """For a file that was read a moment ago. If it is new, nobody can tell what the read found."""
    take(version, path)
    if (content, path) in _asked:
        spoil(path)


def spoil(path: str) -> None:
    """From now on the path counts as changed, in a way that no swap can follow."""
    _states[mode].add(path, 0)


def renew(path: str) -> None:
    """For a module that is about to be read again."""
    for question in (version, content):
        if (question, path) in _asked:
            _asked.remove((question, path))
            _states[question].remove(path)
    take(version, path)


def paths() -> set[str]:
    return {path for _, path in _asked}


def export() -> Json:
    return {"stamps": dict(_states), "places": _places, "lookups": lookups.folders}


def inherit(exported: Json) -> None:
    """From now on, another process's stamps must hold as well."""
    for question, states in exported["stamps"].items():
        for path, state in set(states) - set(_states[question]):
            _asked.add((question, path))
            _states[question].add(path, state)
    if module := Lookups(exported["lookups"]).changed():
        spoil(module)


def changed() -> Json | None:
    """A path that would now read otherwise, and the user's line that read it."""
    path = next((path for _, path in outdated()), None) or lookups.changed()
    return without_none(path=path, place=_places.get(path)) if path else None


def outdated(
    stamps: dict[Question, States] = _states, passing_over: Callable[[str], bool] | None = None
) -> Iterator[tuple[Question, str]]:
    for question, states in stamps.items():
        for path, was in states:
            if (
                not (passing_over and passing_over(path))
                and hash_of(read_now(question, path)) != was
            ):
                yield question, path


def hash_of(answer: object) -> int:
    return hash(() if answer is None else answer)


def read_now(question: Question, path: str) -> Any:
    try:
        return question(path)
    except (OSError, ValueError):
        return None


def version(path: str) -> tuple[int, int, int, int]:
    status = _stat(path)
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def content(path: str) -> int:
    with open(path, "rb") as file:
        return number_for(file.read())


def identity(path: str) -> int:
    return _stat(path).st_ino


def mode(path: str) -> int:
    return _stat(path).st_mode


def kind(path: str) -> object:
    """All that a test for existence, type or access can learn, and where a link leads."""
    own = _lstat(path).st_mode
    if not stat.S_ISLNK(own):
        return own
    return number_for(os.fsencode(os.readlink(path))), hash_of(read_now(mode, path))


def listing(path: str) -> int:
    return number_for(os.fsencode("/".join(sorted(entries_of(path)))))


def entries_of(folder: str) -> frozenset[str]:
    return frozenset(os.listdir(folder)) - {"__pycache__"}


def number_for(data: bytes) -> int:
    return int.from_bytes(hashlib.sha256(data).digest(), "big")


class Lookups:
    """A finder that finds nothing, but notes the folders where a new module would be found.

    Only the names that were looked for count, since steps write other files beside the code.
    """

    def __init__(self, folders: dict[str, tuple[frozenset[str], set[str]]]) -> None:
        self.folders = folders
        # A folder whose times are the same needs no listing.
        self.versions: dict[str, object] = {}

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: object = None
    ) -> ModuleSpec | None:
        for folder in sys.path if path is None else path:
            if isinstance(folder, str):  # pyright: ignore[reportUnnecessaryIsInstance]
                self.note(os.path.abspath(folder), name.rpartition(".")[2], path is not None)
        return None

    def note(self, folder: str, name: str, is_package: bool) -> None:
        # An installed package gains a module only together with an edit of those that it has.
        if is_standard(folder + os.sep) or (is_package and holds_packages(folder)):
            return
        if folder not in self.folders:
            if not is_recent(known := read_now(version, folder)):
                self.versions[folder] = known
            self.folders[folder] = (read_now(entries_of, folder) or frozenset(), set())
        self.folders[folder][1].add(name)

    def changed(self) -> str | None:
        for folder, (entries, names) in self.folders.items():
            if self.versions.get(folder, "recent") == read_now(version, folder):
                continue
            now: frozenset[str] = read_now(entries_of, folder) or frozenset()
            for entry in entries ^ now:
                name, _, suffix = entry.partition(".")
                if name in names and suffix.rpartition(".")[2] in ("", "py", "pyc", "so", "pyd"):
                    return os.path.join(folder, entry)
        return None


lookups = Lookups({})
