"""Watches the user's import for effects that a fork would wrongly share between steps."""

from __future__ import annotations

import builtins
import contextlib
import functools
import importlib
import os
import pathlib
import random
import signal
import stat
import sys
import tempfile
from importlib.machinery import PathFinder
from pathlib import PurePath
from types import FrameType
from typing import Any, Callable, Generator, Tuple

from daglens_worker import warm_modules
from daglens_worker.channel import Json
from daglens_worker.errors import refuse
from daglens_worker.user_code import WORKER, is_standard, is_user_file, module_file, names_in

# Importing these starts threads or draws entropy, in ways that are tested to survive a fork.
FORK_SAFE = {"billiard", "duckdb", "numpy", "pandas", "polars", "pyarrow", "scipy", "sklearn"}
# Config mappings are the user's code too, and Dagster runs them in every step.
WATCHED_CALLS = ("load", "plan")

# A kind of effect, and which one it is.
Effect = Tuple[str, Any]


class Watch:
    def __init__(self) -> None:
        self.active = False
        self.effects: set[Effect] = set()
        self.excused: set[Effect] = set()
        self.acts: list[Effect] = []
        self.libraries: dict[str, None] = {}
        # Those that came with Dagster are left out, since they need no preloading.
        self.inert_modules: set[str] = set()
        # The folder of the instance's SQLite files, which the back end closes before each fork.
        self.databases: str | None = None
        self.inputs: dict[str, object] = {}
        self.environ: dict[str, str] = {}
        self.warm_path: list[str] = []

    @contextlib.contextmanager
    def effects_of(self) -> Generator[set[Effect], None, None]:
        """The set is filled when the block ends."""
        found: set[Effect] = set()
        before, acts = process_state(), len(self.acts)
        try:
            yield found
        finally:
            found.update(((before ^ process_state()) | set(self.acts[acts:])) - self.excused)

    def observe(self, load: Callable[[], Any], name: str, members: Any, by_user: bool) -> Any:
        """Runs one import statement, and notes whether it could have run before the fork."""
        package = name.partition(".")[0]
        if not (by_user or package in FORK_SAFE) or is_user_file(file_of(package)):
            return load()

        # A library may read variables as it loads, so it cannot go before the code that sets them.
        preloadable = by_user and self.environ == os.environ
        if is_loaded(name, members):
            module = load()
        else:
            before = set(warm_modules.since_mark())
            with self.effects_of() as effects:
                module = load()
            if package in FORK_SAFE and is_library(package):
                self.excused |= effects
                self.environ.update(value for kind, value in effects if kind == "environment")
                effects.clear()
            if preloadable and not effects and not is_user_file(file_of(package)):
                self.inert_modules |= set(warm_modules.since_mark()) - before
        if preloadable:
            names = [name, *(f"{name}.{member}" for member in members)]
            inert = (each for each in names if each in self.inert_modules and is_library(each))
            self.libraries.update(dict.fromkeys(inert))
        return module

    def note_act(self, kind: str) -> None:
        if not called_by_dagster():
            self.acts.append((kind, len(self.acts)))

    def note_input(self, path: object) -> None:
        if not isinstance(path, (str, PurePath)):
            return
        # A library, such as pandas, reads files for the user. Its own files do not count.
        if is_user_file(nearest_caller()) or (not called_by_dagster() and is_data_file(path)):
            self.remember_input(path)

    def remember_input(self, path: str | PurePath) -> None:
        file = os.path.abspath(path)
        if not (file.startswith(("/proc/", "/sys/", "/dev/")) or file.endswith((".py", ".pyc"))):
            self.inputs.setdefault(file, signature(file))


watch = Watch()
stock_stat = os.stat


def watch_calls(calls: Json, enabled: bool, databases: str | None) -> Json:
    watch.databases, watch.warm_path = databases, list(sys.path)
    warm_modules.mark()
    calls = {**calls, "effects": report, "confirmImport": confirm_import}
    if not enabled:
        return calls
    install_probes()
    return {**calls, **{name: watched(calls[name]) for name in WATCHED_CALLS}}


def report() -> Json:
    effects = {kind for kind, _ in watch.effects}
    libraries = [name for name in watch.libraries if not (is_shadowed(name) or is_off_path(name))]
    files = (os.path.basename(t) for kind, t in watch.effects if kind == "descriptor" and "/" in t)
    return {"effects": sorted(effects), "openFiles": sorted(files), "libraries": libraries}


def import_libraries(names: list[str]) -> None:
    for name in names:
        importlib.import_module(name)
    watch.inert_modules.update(warm_modules.since_mark())
    warm_modules.mark()


def confirm_import() -> None:
    for file, was in watch.inputs.items():
        if signature(file) != was:
            raise refuse(f"{file} changed after the import read it")


def watched(call: Callable[..., Any]) -> Callable[..., Any]:
    def run(**params: Any) -> Any:
        stock_import = builtins.__import__

        def watched_import(
            name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
        ) -> Any:
            if level:
                return stock_import(name, globals, locals, fromlist, level)
            load = functools.partial(stock_import, name, globals, locals, fromlist, level)
            by_user = is_user_file(sys._getframe(1).f_code.co_filename)
            return watch.observe(load, name, fromlist or (), by_user)

        if not watch.environ:
            watch.environ = dict(os.environ)
        effects: set[Effect] = set()
        try:
            with watch.effects_of() as effects:
                builtins.__import__, watch.active = watched_import, True
                return call(**params)
        finally:
            builtins.__import__, watch.active = stock_import, False
            watch.effects |= effects
            # A step may generate a module that the definitions import.
            for file in filter(is_user_file, map(file_of, warm_modules.since_mark())):
                watch.inputs.setdefault(file, signature(file))

    return run


def install_probes() -> None:
    """These stay for good, since libraries keep references to them. When idle they do nothing."""

    def probe(owner: Any, name: str, note: Callable[..., None]) -> None:
        stock = getattr(owner, name)

        @functools.wraps(stock)
        def probed(*args: Any, **kwargs: Any) -> Any:
            if watch.active:
                note(*args)
            return stock(*args, **kwargs)

        if owner is os:
            # Pickle finds a function by its module, and `posix` still has the stock one.
            probed.__module__ = "os"
        setattr(owner, name, probed)
        for features in (os.supports_fd, os.supports_dir_fd, os.supports_follow_symlinks):
            if stock in features:
                features.add(probed)

    def drew_entropy(*_: Any) -> None:
        watch.note_act("randomness")

    def made_temporary_file(*_: Any) -> None:
        watch.note_act("temporary file")

    def asked_for_pid() -> None:
        # Only a direct call counts, since `logging` asks for each record.
        if is_user_file(sys._getframe(2).f_code.co_filename):
            watch.note_act("process id")

    def looked_at(path: object = ".", *_: Any) -> None:
        watch.note_input(path)

    def audit(event: str, args: tuple[Any, ...]) -> None:
        if watch.active and event in ("open", "os.listdir", "os.scandir", "sqlite3.connect"):
            watch.note_input(args[0])

    for owner, name in ((os, "urandom"), (random, "_urandom"), (random.Random, "seed")):
        probe(owner, name, drew_entropy)
    probe(tempfile, "_get_candidate_names", made_temporary_file)
    probe(os, "getpid", asked_for_pid)
    probe(os, "stat", looked_at)
    # Before Python 3.11, pathlib has a reference of its own.
    if accessor := getattr(pathlib, "_normal_accessor", None):
        probe(accessor, "stat", looked_at)
    sys.addaudithook(audit)


def process_state() -> set[Effect]:
    threads = os.listdir("/proc/self/task")
    state: set[Effect] = {("thread", thread) for thread in threads}
    for descriptor in os.listdir("/proc/self/fd"):
        with contextlib.suppress(OSError):
            target = os.readlink(f"/proc/self/fd/{descriptor}")
            if not (watch.databases and target.startswith(watch.databases)):
                state.add(("descriptor", target))
    with contextlib.suppress(OSError), open("/proc/thread-self/children") as children:
        state.update(("process", pid) for pid in children.read().split())
    # A parent that ignores or handles this signal cannot learn how its children ended.
    state.add(("child signal", id(signal.getsignal(signal.SIGCHLD))))
    state.update(("environment", pair) for pair in os.environ.items())
    state.add(("randomness", hash(random.getstate())))
    if get_state := getattr(sys.modules.get("numpy.random"), "get_state", None):
        state.add(("randomness", get_state()[1].tobytes() + bytes(str(get_state()[2]), "ascii")))
    return state


def file_of(name: str) -> str:
    return module_file(sys.modules.get(name))


def is_library(name: str) -> bool:
    return not (is_user_file(file_of(name)) or is_standard(file_of(name)))


def is_loaded(name: str, members: Any) -> bool:
    return name in sys.modules and names_in(sys.modules[name]).keys() >= set(members)


def is_shadowed(name: str) -> bool:
    """Whether a fresh import would find something else first, such as a vendored copy."""
    package = name.partition(".")[0]
    found = PathFinder.find_spec(package)
    return bool(found and found.origin and found.origin != file_of(package))


def is_off_path(name: str) -> bool:
    """Whether only the user's change to `sys.path` finds this library, so that no parent can."""

    def places(path: list[str]) -> object:
        found = PathFinder.find_spec(name.partition(".")[0], path)
        return found and (found.origin, list(found.submodule_search_locations or ()))

    return places(sys.path) != places(watch.warm_path)


def nearest_caller(skip: Callable[[str], bool] = is_standard) -> str:
    frame: FrameType | None = sys._getframe(1)
    while frame and (skip(file := frame.f_code.co_filename) or file == __file__):
        # What an import reads is code, whoever asked for it.
        if "importlib._bootstrap" in file:
            return WORKER
        frame = frame.f_back
    return frame.f_code.co_filename if frame else WORKER


def called_by_dagster() -> bool:
    """Dagster draws ids for its own bookkeeping, and no step's result depends on them."""
    caller = nearest_caller()
    in_dagster = any(f"{os.sep}{name}{os.sep}" in caller for name in ("dagster", "dagster_shared"))
    return caller.startswith(WORKER) or (in_dagster and not is_user_file(caller))


def is_data_file(path: str | PurePath) -> bool:
    try:
        return is_user_file(os.path.abspath(path)) and stat.S_ISREG(stock_stat(path).st_mode)
    except (OSError, ValueError):
        return False


def signature(file: str) -> object:
    try:
        status = stock_stat(file)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size
