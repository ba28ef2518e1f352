"""Finds the user's code behind each definition, so that deleting the code removes it."""

from __future__ import annotations

import linecache
import re
import sys
from typing import Any, Hashable, Iterable

import dagster as dg

from daglens_worker.channel import Json, without_none
from daglens_worker.shared.source_code import user_code_of
from daglens_worker.user_code import is_a, is_user_file, module_file, names_in

# What a job, schedule or sensor is before Dagster has resolved it has no public class.
NAMED = re.compile(r"(?:Job|Schedule|Sensor)Definition$")


class Origins:
    def __init__(self) -> None:
        self._variables: dict[Hashable, Json] = {}
        # Modules are listed as their imports end, so the defining one comes before its importers.
        for module in list(sys.modules.values()):
            file = module_file(module)
            if is_user_file(file):
                self._scan(file, names_in(module))

    def of_asset(self, definition: Any, key: Any) -> Json | None:
        if not definition.is_executable:
            return without_none(variable=self._variables.get(key)) or None
        code = user_code_of(definition.node_def)
        function = code and {"file": code.co_filename, "name": code.co_name}
        variable = self._variables.get(id(definition.node_def))
        variable = None if variable == function else variable
        return without_none(function=function, variable=variable) or None

    def of_named(self, definition: Any) -> Json | None:
        variable = self._variables.get(definition.name)
        return variable and {"variable": variable}

    def _scan(self, file: str, variables: dict[str, Any]) -> None:
        # Source could never account for a variable that was set through `globals()`.
        words = set(re.findall(r"\w+", "".join(linecache.getlines(file))))
        # A definition's own variable says more than a list that holds it.
        for name, value in sorted(variables.items(), key=lambda item: is_list(item[1])):
            items: Iterable[Any] = value if is_list(value) else [value]
            for item in items if name in words else ():
                for identity in identities_of(item):
                    self._variables.setdefault(identity, {"file": file, "name": name})


def is_list(value: object) -> bool:
    return type(value) in (list, tuple)


def identities_of(value: Any) -> Iterable[Hashable]:
    """Loaders copy a definition, but its copies share their op."""
    if is_a(value, dg.AssetsDefinition):
        return [id(value.node_def)] if value.is_executable else value.keys
    if is_a(value, (dg.AssetSpec, dg.SourceAsset)):
        return [value.key]
    return [value.name] if is_named_definition(value) else []


def is_named_definition(value: object) -> bool:
    kind = type(value)
    return str(kind.__module__).startswith("dagster.") and bool(NAMED.search(kind.__name__))
