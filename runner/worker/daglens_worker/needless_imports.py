"""Spares the worker two large imports that Dagster makes on its way, and that no step needs."""

from __future__ import annotations

import contextlib
import importlib
import sys
from types import ModuleType
from typing import Any, Callable, Generator

# Alembic brings Mako, which loads 5 MB of lexers to colour error pages that nobody here renders.
MAKO_HIGHLIGHTING = "mako.ext.pygmentplugin"
# Dagster's run storage brings its daemons, which log through this, and it brings Rich.
STRUCTLOG = "structlog"


class Postponed(ModuleType):
    """Imports the real module when something in it is first asked for."""

    def __getattr__(self, name: str) -> Any:
        withdraw(self.__name__, self)
        return getattr(importlib.import_module(self.__name__), name)


class PostponedStructlog(Postponed):
    """Dagster takes a logger as it is imported. structlog's own is a proxy too."""

    def get_logger(self, *args: Any, **values: Any) -> Any:
        return PostponedLogger(lambda: self.__getattr__("get_logger")(*args, **values))


class PostponedLogger:
    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make

    def __getattr__(self, name: str) -> Any:
        return getattr(self._make(), name)


@contextlib.contextmanager
def spared() -> Generator[None, None, None]:
    """Afterwards, whoever imports one of them gets the real one."""
    modules: dict[str, Any] = sys.modules
    stand_ins = {MAKO_HIGHLIGHTING: None, STRUCTLOG: PostponedStructlog(STRUCTLOG)}
    for name, stand_in in stand_ins.items():
        modules.setdefault(name, stand_in)
    try:
        yield
    finally:
        for name, stand_in in stand_ins.items():
            withdraw(name, stand_in)


def withdraw(name: str, stand_in: object) -> None:
    if sys.modules.get(name, ...) is stand_in:
        del sys.modules[name]
