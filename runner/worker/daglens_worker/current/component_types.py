"""The component classes of the libraries that were imported, so that `defs.yaml` can be checked."""

from __future__ import annotations

import json
import sys
from typing import Any, Iterator

import dagster as dg

from daglens_worker.channel import Json
from daglens_worker.user_code import is_user_file


def describe() -> list[Json]:
    """Dagster's own are left out. They are always imported, and Daglens knows them."""
    base = getattr(dg, "Component", None)
    named = {public_name(each): each for each in subclasses(base)} if base else {}
    schemas = {name: schema_of(each) for name, each in named.items() if is_of_library(each)}
    return [{"type": name, "schema": schemas[name]} for name in sorted(schemas) if schemas[name]]


def subclasses(base: Any) -> Iterator[Any]:
    for each in base.__subclasses__():
        yield each
        yield from subclasses(each)


def is_of_library(component: Any) -> bool:
    file = getattr(sys.modules.get(component.__module__), "__file__", None)
    return bool(file) and not is_user_file(file) and package_of(component) != "dagster"


def package_of(component: Any) -> str:
    return component.__module__.partition(".")[0]


def public_name(component: Any) -> str:
    package = sys.modules.get(package_of(component))
    is_exported = package and vars(package).get(component.__name__) is component
    return f"{package_of(component) if is_exported else component.__module__}.{component.__name__}"


def schema_of(component: Any) -> Json | None:
    try:
        schema = component.get_model_cls().model_json_schema()
        json.dumps(schema, allow_nan=False)
    except Exception:
        # The class is abstract, or has a field that JSON cannot describe.
        return None
    return schema
