"""Finds the global variables of the user's modules that may hold something to close."""

from __future__ import annotations

import sys
from pathlib import PurePath
from types import FunctionType, ModuleType
from typing import Iterator

from daglens_worker import warm_modules
from daglens_worker.channel import Json
from daglens_worker.user_code import is_a, is_user_file, module_file, names_in

DAGSTER_DEFINITIONS = "dagster._core.definitions."

# For each module of a kept import: how far its names went, and those that are not of
# definitions. A fork that looked at thousands of definitions would copy the page of each.
_variables: dict[str, tuple[tuple[int, object], list[str]]] = {}


def note() -> None:
    for module, names in user_modules():
        variables = [key for key, value in list(names.items()) if not is_definition(value)]
        _variables[module] = (extent_of(names), variables)


def to_release() -> Iterator[tuple[Json, str]]:
    """Newest first."""
    for module, names in user_modules():
        noted = _variables.get(module)
        for key in reversed(noted[1] if noted and noted[0] == extent_of(names) else list(names)):
            value = names.get(key)
            is_plain = is_definition(value) or is_a(value, (str, int, PurePath))
            if not (is_plain or value is None or str(key).startswith("__")):
                yield names, key


def user_modules() -> Iterator[tuple[str, Json]]:
    for name in warm_modules.since_mark():
        module = sys.modules.get(name)
        if is_user_file(module_file(module)):
            yield name, names_in(module)


def extent_of(names: Json) -> tuple[int, object]:
    return len(names), next(reversed(names), None)


def is_definition(value: object) -> bool:
    """The repository holds Dagster's definitions, so dropping their names would free nothing."""
    is_dagsters = str(vars(type(value)).get("__module__")).startswith(DAGSTER_DEFINITIONS)
    return is_dagsters or is_a(value, (ModuleType, FunctionType, type))
