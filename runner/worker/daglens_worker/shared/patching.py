"""Changes to Dagster are declared as patches, and each is verified before it is used.

A patch's module names its targets as text. Importing one that has moved would stop the worker,
even if the patch is only for speed.
"""

from __future__ import annotations

import importlib
import inspect
import os
import sys
from typing import Any, Callable, Iterable

from daglens_worker.after_import import after_import
from daglens_worker.channel import Json, without_none
from daglens_worker.errors import unsupported_change


def in_core(module: str) -> str:
    """Dagster 1.0 gave its private package an underscore."""
    return f"dagster.{'_core' if 'dagster._core' in sys.modules else 'core'}.{module}"


class Target:
    """Something in Dagster that a patch replaces or relies on."""

    def __init__(self, module: str, name: str) -> None:
        """`name` may have a class before it, as in `Class.method`."""
        self.module = module
        self.name = name
        *self._classes, self.attribute = name.split(".")

    @property
    def owner(self) -> Any:
        found = importlib.import_module(self.module)
        for name in self._classes:
            found = getattr(found, name)
        return found

    def find(self) -> Any:
        return getattr(self.owner, self.attribute)

    def misfit(self) -> str | None:
        """Why this Dagster does not have it in the expected shape."""
        try:
            self.find()
        except (ImportError, AttributeError):
            return f"{self.module} has no {self.name}"
        return None


class Field(Target):
    """An attribute that a class's constructor sets."""

    def find(self) -> Any:
        for kind in self.owner.__mro__:
            code = getattr(inspect.unwrap(kind.__init__), "__code__", None)
            if code and self.attribute in code.co_names:
                return kind
        raise AttributeError(self.attribute)


class Function(Target):
    def __init__(self, module: str, name: str, parameters: str) -> None:
        """`parameters` lists their names. It ends in "..." if any others may follow."""
        super().__init__(module, name)
        self.parameters = parameters
        self._stock: Any = None

    @property
    def stock(self) -> Any:
        """Dagster's own, even once it has been replaced."""
        self._stock = self._stock or self.find()
        return self._stock

    def misfit(self) -> str | None:
        if missing := super().misfit():
            return missing
        try:
            found = ", ".join(inspect.signature(self.stock).parameters)
        except (TypeError, ValueError):
            return f"{self.name} is not a function"
        leading = self.parameters.rstrip(".")
        is_open = leading != self.parameters
        if f"{found}, ".startswith(leading) if is_open else found == leading:
            return None
        return f"{self.name} takes ({found}), not ({self.parameters})"

    def replace(self, function: Callable[..., Any]) -> None:
        self._stock = self.stock
        declared = inspect.getattr_static(self.owner, self.attribute)
        has_no_self = isinstance(declared, (staticmethod, classmethod))
        setattr(self.owner, self.attribute, staticmethod(function) if has_no_self else function)

    def return_known(self, applies: Callable[..., bool], known: Any) -> None:
        """Jobs that the user's code starts inside a step still get Dagster's own answer."""
        keywords = inspect.signature(applies).parameters.keys()

        def shortcut(*args: Any, **kwargs: Any) -> Any:
            fits = kwargs.keys() <= keywords and applies(*args, **kwargs)
            return known if fits else self.stock(*args, **kwargs)

        self.replace(shortcut)


class Patch:
    def __init__(
        self,
        name: str,
        *,
        needed: bool,
        targets: Iterable[Target],
        at_start: Callable[[], None] | None = None,
    ) -> None:
        """One that is not `needed` is only for speed: every result is the same without it."""
        self.name = name
        self.needed = needed
        self.targets = list(targets)
        self.at_start = at_start
        self.is_applied = False


def speed_is_wanted() -> bool:
    return os.environ.get("DAGLENS_PATCHES") != "off"


def apply_all(patches: list[Patch]) -> list[Json]:
    """Says what became of each. Refuses this Dagster if a needed one does not fit it."""
    # All are verified before any is applied, so that each is held against Dagster's own code.
    reasons = [reason_to_skip(patch) for patch in patches]
    for patch, reason in zip(patches, reasons):
        if reason and patch.needed:
            raise unsupported_change(reason)
        patch.is_applied = not reason
        if patch.is_applied and patch.at_start:
            patch.at_start()
    return [
        without_none(name=patch.name, needed=patch.needed, skipped=reason)
        for patch, reason in zip(patches, reasons)
    ]


def apply_on_import(patches: list[Patch]) -> None:
    """For those of a module that few projects import, or that only some versions have."""
    for patch in patches:
        after_import(patch.targets[0].module, lambda _, patch=patch: apply_all([patch]))


def reason_to_skip(patch: Patch) -> str | None:
    if not (patch.needed or speed_is_wanted()):
        return "DAGLENS_PATCHES is off"
    return next(filter(None, (target.misfit() for target in patch.targets)), None)
