"""Finds what an import has left behind that a fork would lose or share, such as a thread."""

from __future__ import annotations

import contextlib
import gc
import io
import logging
import os
import sys
import threading
from typing import Any, Generator, Iterable, Tuple

from daglens_worker import finalizers
from daglens_worker.channel import Json
from daglens_worker.sharing import open_files, stamps
from daglens_worker.sharing.libraries import TRACKER
from daglens_worker.sharing.watch import watch
from daglens_worker.user_code import is_a

# A cause of `python/contract/sharing.ts`, which one it is, and its subject.
Leftover = Tuple[str, object, str]


class Leftovers:
    def __init__(self) -> None:
        self.excused: set[Leftover] = set()
        self.places: dict[str, Json | None] = {}
        self.logging_place: Json | None = None
        self.appended: dict[str, int] = {}

    def begin(self) -> None:
        self.excused = survey(self.places)

    def begin_in_fork(self) -> None:
        """What the kept import left has been judged, and earlier runs have added to its logs."""
        self.appended.clear()
        self.begin()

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
            before = survey(self.places)
        yield
        with watch.aside():
            self.excused |= survey(self.places) - before

    def check(self) -> None:
        for stream in finalizers.with_finalizer(gc.get_objects()) if self.appended else ():
            with contextlib.suppress(ValueError, OSError):
                flush_if_among(stream, self.appended)
        # Forks can share a log that is open for appending, unless each import would add to it.
        for file, size in self.appended.items():
            if size_of(file) != size:
                watch.obstruct("write", file, self.places[file])
            stamps.take(stamps.identity, file, self.places[file])
        if (watch.keepable or not watch.obstacle) and not threads_end(0.5):
            watch.obstruct("thread")
        for cause, _, subject in self.found():
            usual = self.logging_place if cause == "handler" else None
            watch.obstruct(cause, subject, self.places.get(subject, usual))

    def found(self) -> list[Leftover]:
        left = survey(self.places) - self.excused
        return [each for each in left if each[2] not in self.appended]


def threads_end(seconds: float) -> bool:
    """A library may finish loading in a thread, as Snowflake's does. No fork may cut that short."""
    others = [each for each in threading.enumerate() if is_joinable(each)]
    for thread in others:
        thread.join(seconds / len(others))
    return not any(thread.is_alive() for thread in others)


def is_joinable(thread: threading.Thread) -> bool:
    """A dummy stands for a native thread that once ran Python code."""
    return thread is not threading.current_thread() and type(thread).__name__ != "_DummyThread"


def survey(known_files: Iterable[str] = ()) -> set[Leftover]:
    # Only a fork is harmed by native threads.
    tasks = os.listdir("/proc/self/task") if watch.forks else ()
    found: set[Leftover] = {("thread", task, "") for task in tasks}
    found.update(("thread", thread, thread.name) for thread in threading.enumerate())
    for handler in (each() for each in list(vars(logging)["_handlerList"])):
        # These rotate by the clock, or keep records, a queue or a socket.
        if any(kind.__module__ == "logging.handlers" for kind in type(handler).__mro__):
            found.add(("handler", id(handler), type(handler).__name__))
    tracker = getattr(sys.modules.get(TRACKER), "_resource_tracker", None)
    if not watch.forks:
        close_databases()
    for which, name in (
        open_files.from_proc() if watch.forks else open_files.by_probing(known_files)
    ):
        is_ours = name == os.devnull or watch.is_database(name)
        if not (is_ours or which == getattr(tracker, "_fd", None)):
            found.add(("open", which, name))
    return found


def close_databases() -> None:
    """Our idle connections could not be told from the import's own, and would pin their files."""
    from daglens_worker.shared.patches.lasting_connections import close_connections

    close_connections()


def flush_if_among(stream: Any, files: Iterable[str]) -> None:
    if is_a(stream, (io.TextIOWrapper, io.BufferedWriter)):
        status = os.fstat(stream.fileno())
        if any(os.path.samestat(status, os.stat(file)) for file in files):
            stream.flush()


def size_of(file: str) -> int:
    version = stamps.read_now(stamps.version, file)
    return version[1] if version else 0


leftovers = Leftovers()
