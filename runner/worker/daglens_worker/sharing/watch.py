"""The state of the watch over one import: whose code is watched, and the first obstacle met."""

from __future__ import annotations

import contextlib
import linecache
import os
import sys
import threading
from types import CodeType, FrameType, FunctionType
from typing import Generator, Iterator

from daglens_worker.channel import Json, without_none
from daglens_worker.user_code import is_user_file

# These may give another result in each import, but leave nothing that a fork would lose or share.
LEAVES_NOTHING = ("call", "draw", "handed", "long")


class PerThread:
    """A flag that one thread cannot set for another. It starts as true in all but the main one.

    Watched code may start no thread, so any other is a listed library's, for its trial to judge.
    """

    def __init__(self) -> None:
        self.local = threading.local()
        self.local.value = False

    def __get__(self, owner: object, kind: object = None) -> bool:
        return getattr(self.local, "value", True)

    def __set__(self, owner: object, value: bool) -> None:
        self.local.value = value


class Watch:
    # The watch's own reads and writes are no part of the import.
    busy = PerThread()

    def __init__(self) -> None:
        self.forks = False
        self.active = False
        self.is_kept = False
        # The user's code has run since the import was kept.
        self.is_used = False
        # For an import that nobody has asked for: the digest of each source that it may run.
        self.vouched: dict[str, bytes] | None = None
        self.importing = False
        # Reads are stamped even after an obstacle, for as long as the import could still be kept.
        self.keepable = False
        self.cache = ""
        self.databases: tuple[str, ...] = ()
        self.obstacle: Json | None = None
        # The code that no list vouches for: the user's, editable installs and unlisted libraries.
        self.files: dict[str, str] = {}
        self.modules: set[str] = set()
        # Each rewritten code object by its id, with the one that Python would have compiled.
        self.twins: dict[int, tuple[CodeType, CodeType]] = {}
        self.functions: list[FunctionType] = []
        self._lines: dict[str, list[str]] = {}

    def begin(self, cache: str) -> None:
        self.active, self.keepable, self.cache = True, True, cache

    def pass_over(self, databases: str) -> None:
        """The instance's own files are no part of an import, under either name of their folder."""
        folders = (os.path.abspath(databases), os.path.realpath(databases))
        self.databases = tuple(os.path.normcase(os.path.join(each, "")) for each in folders)

    def is_database(self, path: str) -> bool:
        return os.path.normcase(path).startswith(self.databases)

    def end(self) -> None:
        """Steps, and libraries that read bytecode, must find no trace of the rewriting."""
        self.active = False
        while self.functions:
            self.restore(self.functions.pop())

    def restore(self, function: FunctionType) -> None:
        if twins := self.twins.get(id(function.__code__)):
            function.__code__ = twins[1]

    def obstruct(self, cause: str, subject: str = "", place: Json | None = None) -> None:
        """One obstacle settles the matter, so the rest of the import runs at full speed."""
        if self.vouched is not None:
            os._exit(1)
        self.end()
        self.keepable &= cause in LEAVES_NOTHING
        if not self.obstacle:
            files = (frame.f_code.co_filename for frame in self.frames())
            library = next((self.files[file] for file in files if not is_user_file(file)), None)
            self.obstacle = without_none(
                cause=cause,
                subject=subject,
                library=library and library.partition(".")[0],
                place=place or self.place(),
            )

    def place(self) -> Json | None:
        """The user's line that is running."""
        for frame in self.frames():
            file, line = frame.f_code.co_filename, frame.f_lineno or 1
            if is_user_file(file):
                return {"file": file, "line": line, "code": self.text_of(file, line)}
        return None

    def text_of(self, file: str, line: int) -> str:
        """Python's cache of lines is left empty, or it would hide the import's own reads."""
        if file not in self._lines:
            self._lines[file] = linecache.getlines(file)
            linecache.cache.pop(file, None)
        return "".join(self._lines[file][line - 1 : line]).strip()

    def forget_text(self, file: str) -> None:
        self._lines.pop(file, None)
        linecache.cache.pop(file, None)

    def frames(self) -> Iterator[FrameType]:
        """Those of watched code, innermost first."""
        frame: FrameType | None = sys._getframe(1)
        while frame:
            if frame.f_code.co_filename in self.files:
                yield frame
            frame = frame.f_back

    @contextlib.contextmanager
    def aside(self) -> Generator[None, None, None]:
        """For work within the user's import. If it fails, only the sharing is lost."""
        was, self.busy = self.busy, True
        try:
            yield
        except Exception as error:
            self.obstruct("fault", type(error).__name__)
        finally:
            self.busy = was


watch = Watch()
