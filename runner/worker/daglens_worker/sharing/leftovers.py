"""Finds what an import has left behind that a fork would lose or share: threads and open files."""

from __future__ import annotations

import contextlib
import os
import sys
import threading
from typing import Generator, Tuple

from daglens_worker.channel import Json
from daglens_worker.sharing import stamps
from daglens_worker.sharing.libraries import TRACKER
from daglens_worker.sharing.watch import watch

# A cause of `python/contract/sharing.ts`, which one it is, and its subject.
Leftover = Tuple[str, object, str]


class Leftovers:
    def __init__(self) -> None:
        self.excused: set[Leftover] = set()
        self.places: dict[str, Json | None] = {}
        self.appended: dict[str, int] = {}

    def begin(self) -> None:
        self.excused = survey()

    def note_open(self, path: str, appends: bool) -> None:
        file = os.path.realpath(path)
        self.places[file] = watch.place()
        if appends:
            self.appended.setdefault(file, size_of(file))

    @contextlib.contextmanager
    def excusing(self) -> Generator[None, None, None]:
        """What a listed library leaves is for its trial to judge."""
        before: set[Leftover] = set()
        with watch.aside():
            before = survey()
        yield
        with watch.aside():
            self.excused |= survey() - before

    def check(self) -> None:
        # Forks can share a log that is open for appending, unless each import would add to it.
        for file, size in self.appended.items():
            if size_of(file) != size:
                watch.obstruct("write", file, self.places[file])
            stamps.take(stamps.identity, file, self.places[file])
        for cause, _, subject in survey() - self.excused:
            if subject not in self.appended:
                watch.obstruct(cause, subject, self.places.get(subject))


def survey() -> set[Leftover]:
    found: set[Leftover] = {("thread", task, "") for task in os.listdir("/proc/self/task")}
    found.update(("thread", thread, thread.name) for thread in threading.enumerate())
    tracker = getattr(sys.modules.get(TRACKER), "_resource_tracker", None)
    for descriptor in set(os.listdir("/proc/self/fd")) - {str(getattr(tracker, "_fd", None))}:
        with contextlib.suppress(OSError):
            target = os.readlink(f"/proc/self/fd/{descriptor}")
            if not (target == os.devnull or (watch.databases and watch.databases in target)):
                found.add(("open", descriptor, target))
    return found


def size_of(file: str) -> int:
    version = stamps.answer(stamps.version, file)
    return version[1] if version else 0


leftovers = Leftovers()
