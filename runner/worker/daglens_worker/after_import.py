"""Changes a library as soon as it is imported. Importing it ahead would slow every project."""

from __future__ import annotations

import functools
import sys
from importlib.machinery import ModuleSpec
from typing import Any, Callable

Change = Callable[[Any], object]


class ChangingFinder:
    def __init__(self) -> None:
        self.changes: dict[str, list[Change]] = {}

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        if name not in self.changes:
            return None
        later: list[Any] = sys.meta_path[sys.meta_path.index(self) + 1 :]
        for finder in later:
            spec: Any = hasattr(finder, "find_spec") and finder.find_spec(name, path, target)
            if spec and spec.loader:
                stock = spec.loader.exec_module
                spec.loader.exec_module = functools.partial(self.load, name, stock)
                return spec
        return None

    def load(self, name: str, exec_module: Any, module: Any) -> None:
        exec_module(module)
        # One loader may serve several modules, as that of an archive does.
        if module.__name__ == name:
            for change in self.changes[name]:
                change(module)


_finder = ChangingFinder()


def after_import(name: str, change: Change) -> None:
    if name in sys.modules:
        change(sys.modules[name])
        return
    if not _finder.changes:
        sys.meta_path.insert(0, _finder)
    _finder.changes.setdefault(name, []).append(change)
