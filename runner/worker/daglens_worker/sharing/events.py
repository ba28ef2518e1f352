"""Sees what listed code does for an import: it stamps the reads, and stops at all that is unknown.

A listed call is harmless as a rule. This catches the exceptions that Python announces.
"""

from __future__ import annotations

import contextlib
import functools
import os
import pathlib
import stat
import sys
from types import BuiltinFunctionType, CodeType
from typing import Any, Callable, Generator

from daglens_worker.sharing import hooks, stamps, swapping
from daglens_worker.sharing.imports import imports
from daglens_worker.sharing.leftovers import leftovers
from daglens_worker.sharing.watch import watch
from daglens_worker.user_code import WORKER, holds_packages, is_standard

HARMLESS_EVENTS = frozenset(
    """
    array.__new__ builtins.id code.__new__ compile function.__new__ glob.glob glob.glob/2 import
    marshal.dumps marshal.loads object.__delattr__ object.__getattr__ object.__setattr__ os.chdir
    os.putenv os.unsetenv os.walk pathlib.Path.glob pathlib.Path.rglob pathlib.Path.walk
    pickle.find_class socket.gethostname sqlite3.connect/handle sys._getframe
    sys._getframemodulename
    """.split()  # noqa: SIM905
)
QUESTIONS = {"os.listdir": stamps.listing, "os.scandir": stamps.listing, "os.mkdir": stamps.kind}
ACCESS_MODES = os.O_RDONLY | os.O_WRONLY | os.O_RDWR
# On Windows these are native, and do not ask `os.stat`.
PATH_TESTS = ("exists", "lexists", "isfile", "isdir", "islink")
LIVE_FOLDERS = ("/proc/", "/sys/", "/dev/")

_stamping = False
# By event, for a step. A second audit hook would slow all of its code down.
listeners: dict[str, Callable[[str, tuple[Any, ...]], None]] = {}


def install() -> None:
    """These stay for good, since libraries keep references to them. When idle they do nothing."""
    # Some versions of pathlib hold references of their own.
    globber = getattr(sys.modules.get("glob"), "_StringGlobber", None)
    for owner in filter(None, (os, getattr(pathlib, "_normal_accessor", None), globber)):
        for name in filter(functools.partial(hasattr, owner), ("stat", "lstat", "access")):
            add_probe(owner, name)
    for name in PATH_TESTS:
        if isinstance(getattr(os.path, name), BuiltinFunctionType):
            add_probe(os.path, name)
    sys.addaudithook(hear)


@contextlib.contextmanager
def stamping() -> Generator[None, None, None]:
    """For the import of listed libraries, ahead of any watch."""
    global _stamping
    _stamping = True
    try:
        yield
    finally:
        _stamping = False


def add_probe(owner: Any, name: str) -> None:
    """Python announces no event when a path is tested."""
    stock = getattr(owner, name)

    @functools.wraps(stock)
    def probe(*args: Any, **kwargs: Any) -> Any:
        hear("test", args or (kwargs.get("path"),))
        return stock(*args, **kwargs)

    # Pickle finds a function by its module, and `posix` still has the stock one.
    probe.__module__, probe.__qualname__ = "os.path" if owner is os.path else "os", name
    probe.__name__ = name
    setattr(owner, name, staticmethod(probe) if isinstance(owner, type) else probe)
    for features in (
        os.supports_fd,
        os.supports_dir_fd,
        os.supports_follow_symlinks,
        os.supports_effective_ids,
    ):
        if stock in features:
            features.add(probe)


def hear(event: str, args: tuple[Any, ...]) -> None:
    if event in listeners:
        listeners[event](event, args)
    if not (watch.active or (watch.keepable and watch.importing) or _stamping) or watch.busy:
        return
    if event in HARMLESS_EVENTS:
        if event == "object.__getattr__" and args[1] == "__code__":
            with watch.aside():
                swapping.note_inspection(args[0], sys._getframe(1).f_code)
        return
    with watch.aside():
        # After the import, the worker asks the instance and reads config for the whole run.
        if _stamping or watch.importing or any(watch.frames()):
            examine(event, args)


def examine(event: str, args: tuple[Any, ...]) -> None:
    if event == "exec":
        return examine_code(args[0])
    if event not in ("open", "test", "sqlite3.connect", *QUESTIONS):
        return obstruct("event", event)
    if isinstance(args[0], int) or os.fsdecode(args[0] or "") == os.devnull:
        return None
    path = os.path.join(os.getcwd(), os.fsdecode(args[0] or ""))
    if watch.is_database(os.path.join(path, "")):
        return None
    if os.path.join(path, "").startswith(LIVE_FOLDERS):
        return obstruct("device", path)
    if event == "sqlite3.connect":
        return obstruct("event", event)
    if event == "open":
        return examine_open(path, args[2])
    if event == "os.mkdir" and not stamps.read_now(stamps.kind, path):
        # With the folder gone again, its stamp would match, and nothing would make it anew.
        stamps.spoil(path)
    if event == "test" or not is_search_for_code(path):
        stamps.take(QUESTIONS.get(event, stamps.kind), path, watch.place())
    return None


def examine_open(path: str, flags: int) -> None:
    mode = stamps.read_now(stamps.mode, path)
    if mode and not stat.S_ISREG(mode):
        obstruct("device", path)
    elif flags & ACCESS_MODES == os.O_RDONLY:
        stamps.take(stamps.version, path, watch.place())
        swapping.note_read(path)
        leftovers.note_open(path, appends=False)
    elif flags & ACCESS_MODES == os.O_WRONLY and flags & os.O_APPEND and not imports.trusted:
        leftovers.note_open(path, appends=True)
    else:
        obstruct("write", path)


def examine_code(code: CodeType) -> None:
    """A module from an archive, or from a loader of some library's own, was not rewritten."""
    file = code.co_filename
    if file == "<template>":
        hooks.watch_templates()
    elif watch.active and not (
        id(code) in watch.twins or is_standard(file) or file.startswith(WORKER)
    ):
        obstruct("unwatched", file)


def is_search_for_code(folder: str) -> bool:
    """Lookups of modules have stamps of their own, which other new files do not upset."""
    frame = sys._getframe(1)
    while frame.f_back and frame.f_code.co_filename == __file__:
        frame = frame.f_back
    caller: str = frame.f_globals.get("__name__", "")
    if caller in ("importlib.metadata", "importlib_metadata"):
        return not holds_packages(folder)
    return caller in ("importlib._bootstrap_external", stamps.__name__)


def obstruct(cause: str, subject: str) -> None:
    """What a listed library does as it loads is for its trial to judge."""
    if not imports.trusted:
        watch.obstruct(cause, subject)
