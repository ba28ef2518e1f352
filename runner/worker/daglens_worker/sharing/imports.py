"""Follows the user's import, to tell listed libraries from watched code, and learn their names."""

from __future__ import annotations

import builtins
import contextlib
import functools
import logging
import os
import random
import sys
import warnings
from importlib.machinery import PathFinder
from types import FrameType, ModuleType
from typing import Any, Callable, Generator, Sequence

from daglens_worker import start_method
from daglens_worker.channel import Json, without_none
from daglens_worker.sharing import stamps
from daglens_worker.sharing.leftovers import leftovers
from daglens_worker.sharing.libraries import library_of
from daglens_worker.sharing.watch import PerThread, watch
from daglens_worker.user_code import holds_packages, module_file, names_in

# What a statement gives as its members. A call may give a list.
HASHABLE = (tuple, type(None))

_bootstrap: Any = sys.modules["_frozen_importlib"]
_stock_import, _stock_find_and_load = builtins.__import__, _bootstrap._find_and_load


class Imports:
    # A listed library is being imported, or something that one depends on.
    trusted = PerThread()

    def __init__(self) -> None:
        self.following = False
        self.base_modules: frozenset[str] = frozenset()
        self.base_path: list[str] = []
        # The listed modules that the code asked for, and those that could have been there already.
        self.libraries: dict[str, Json] = {}
        self.ahead: list[str] = []
        self.surroundings = surroundings()
        self.random_state = random.getstate()
        self.disturbed = False
        # The statements of installed code that have been followed once, with the module if
        # Python would have nothing to do but return it.
        self.settled: dict[object, ModuleType | None] = {}

    def mark_base(self) -> None:
        self.base_modules, self.base_path = frozenset(sys.modules), list(sys.path)

    def begin(self) -> None:
        self.following, self.surroundings = True, surroundings()
        self.random_state = random.getstate()
        # Only a statement is sure to reach the first, and only `import_module` the second.
        builtins.__import__, _bootstrap._find_and_load = self.on_statement, self.on_search
        sys.meta_path.insert(0, stamps.lookups)

    def end(self) -> None:
        self.following = False
        if builtins.__import__ == self.on_statement:
            builtins.__import__ = _stock_import
        _bootstrap._find_and_load = _stock_find_and_load
        with contextlib.suppress(ValueError):
            sys.meta_path.remove(stamps.lookups)

    def report(self) -> Json:
        changes = os.environ.items() - self.surroundings[0].items()
        return {
            "ahead": self.ahead,
            "variables": dict(changes),
            "settlesStartMethod": start_method.is_settled(),
        }

    @contextlib.contextmanager
    def trusting(self, trusted: bool) -> Generator[None, None, None]:
        was, self.trusted = self.trusted, trusted
        try:
            yield
        finally:
            self.trusted = was

    def on_statement(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        # Dagster's functions repeat hundreds of imports for each definition that they build.
        statement = (id(globals), name, fromlist)
        if level == 0 and type(fromlist) in HASHABLE and statement in self.settled:
            module = self.settled[statement]
            is_known = module is not None and sys.modules.get(name) is module
            return module if is_known else _stock_import(name, globals, locals, fromlist, level)
        load = functools.partial(_stock_import, name, globals, locals, fromlist, level)
        caller = sys._getframe(0).f_back
        file = caller.f_code.co_filename if caller else ""
        if not level and self.is_repeatable(file, globals, fromlist):
            is_whole = fromlist and self.is_in_base(name, fromlist)
            self.settled[statement] = sys.modules[name] if is_whole else None
        if not self.following or (not level and self.is_in_base(name, fromlist or ())):
            return load()
        if self.trusted and file not in watch.files:
            return load()
        # A statement in a listed library names a dependency. A call names what its user chose.
        is_dependency = globals is not None and file not in watch.files and holds_packages(file)
        with self.trusting(is_dependency):
            return load() if level else self.follow(load, name, fromlist or (), caller)

    def is_in_base(self, name: str, members: Sequence[str]) -> bool:
        module = sys.modules.get(name)
        is_loaded = name in self.base_modules and type(module) is ModuleType
        return is_loaded and vars(module).keys() >= set(members)

    def is_repeatable(self, file: str, globals: Any, members: object) -> bool:
        """Whether following the statement a second time could teach nothing."""
        is_statement = globals is not None and isinstance(members, HASHABLE)
        return is_statement and file not in watch.files and holds_packages(file)

    def on_search(self, name: str, import_: Any) -> Any:
        load = functools.partial(_stock_find_and_load, name, import_)
        return load() if self.trusted else self.follow(load, name, (), sys._getframe(0).f_back)

    def follow(
        self, load: Callable[[], Any], name: str, members: Sequence[str], caller: FrameType | None
    ) -> Any:
        listed = list(filter(library_of, [name, *(f"{name}.{member}" for member in members)]))
        if not listed:
            return self.load_trusted(load) if self.trusted and name not in sys.modules else load()
        is_new = name not in self.base_modules and name not in self.libraries
        if not is_new and names_in(sys.modules.get(name)).keys() >= set(members):
            with self.trusting(True):
                return load()

        with leftovers.excusing() if watch.active else contextlib.nullcontext():
            module = self.load_trusted(load)
        # A library that loads a part of itself on first use does so in a fork as well.
        if library_of(name_of(caller)) != library_of(listed[0]):
            with watch.aside():
                for each in listed:
                    self.note(each)
        return module

    def load_trusted(self, load: Callable[[], Any]) -> Any:
        """A library cannot go ahead of code that changes its surroundings."""
        self.disturbed |= self.surroundings != surroundings()
        self.check_draws()
        try:
            with self.trusting(True), start_method.as_in_a_step():
                return load()
        finally:
            self.random_state = random.getstate()
            if not self.disturbed:
                self.surroundings = surroundings()

    def check_draws(self) -> None:
        """A listed call may draw for its caller, as Jinja's `random` filter does."""
        if watch.active and not self.trusted and random.getstate() != self.random_state:
            watch.obstruct("draw")

    def note(self, name: str) -> None:
        if name in self.base_modules or name in self.libraries or name not in sys.modules:
            return
        package = name.partition(".")[0]
        stamps.lookups.find_spec(package)
        if package in watch.modules:
            return
        if origin_of(package, sys.path) == origin_of(package, self.base_path):
            self.libraries[name] = without_none(name=name, place=watch.place())
            self.ahead += [] if self.disturbed else [name]
        else:
            watch.obstruct("unwatched", module_file(sys.modules[name]))


def surroundings() -> tuple[dict[str, str], object, object]:
    """What libraries read or use up as they load, and what would hit them if they were loaded."""
    # `dictConfig` turns off every logger that exists, as this one does from the start.
    loggers = logging.getLogger("concurrent.futures").disabled, logging.getLoggerClass()
    errors = [each for each in warnings.filters if each[0] == "error"]
    return dict(os.environ), random.getstate(), (os.getcwd(), loggers, errors)


def name_of(caller: FrameType | None) -> str:
    while caller and "importlib" in caller.f_code.co_filename:
        caller = caller.f_back
    return str(caller.f_globals.get("__name__")) if caller else ""


def origin_of(package: str, path: list[str]) -> object:
    """The user's changes to the path may lead to a copy that no trial would find."""
    found = PathFinder.find_spec(package, path)
    return found and found.origin


imports = Imports()
