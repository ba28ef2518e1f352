"""Reads run config files, and describes config as `common/model/config/schema.ts` does."""

from __future__ import annotations

import json
import math
import re
from typing import Any, Callable, cast

import yaml

from daglens_worker.channel import Json, without_none
from daglens_worker.errors import describe_error_info, refuse
from daglens_worker.shared.metadata import MAX_EXACT_INTEGER

SCALARS = {"String": "string", "Int": "int", "Float": "float", "Bool": "bool"}
UNSET_VARIABLE = re.compile(r'environment variable "(.+)" which is not set')


def read_files(config_from_files: Callable[[list[str]], Any], files: list[str]) -> Any:
    try:
        return config_from_files(files)
    except Exception as error:
        cause = error.__cause__ if isinstance(error.__cause__, yaml.YAMLError) else error
        raise refuse("unreadable-config", cause=str(cause)) from None


def describe_config_errors(error: Any) -> list[Json]:
    return [
        {
            "path": [str(name) for name in problem.stack.levels],
            "message": message_of(problem),
            "missing": problem.reason.name.startswith("MISSING_REQUIRED"),
        }
        for problem in error.errors
    ]


def message_of(problem: Any) -> str:
    """Dagster's own words for a variable that is unset or unfit come with a traceback."""
    if problem.reason.name != "FAILED_POST_PROCESSING":
        return problem.message
    cause = describe_error_info(problem.error_data)["message"]
    unset = UNSET_VARIABLE.search(cause)
    return (
        f"The variable {unset[1]} is not set. Set it in the shell or in .env." if unset else cause
    )


def describe_type(config: Any) -> Json:
    kind = config.kind.name
    if kind == "SCALAR":
        return {"kind": "scalar", "scalar": SCALARS[config.key], "fromEnv": False}
    if kind == "SCALAR_UNION":
        scalar = describe_type(config.scalar_type)
        if config.key.endswith("SourceType"):
            return {**scalar, "fromEnv": True}
        otherwise = describe_type(config.non_scalar_type)
        return {
            "kind": "scalar-or",
            "scalar": scalar.get("scalar", "string"),
            "otherwise": otherwise,
        }
    if kind == "ENUM":
        values = [value.config_value for value in config.enum_values]
        return {"kind": "enum", "name": config.given_name, "values": values}
    if kind in ("NONEABLE", "ARRAY"):
        name = "list" if kind == "ARRAY" else "nullable"
        return {"kind": name, "of": describe_type(config.inner_type)}
    if kind == "MAP":
        key = describe_type(config.key_type).get("scalar", "string")
        return {"kind": "map", "key": key, "of": describe_type(config.inner_type)}
    if kind == "ANY":
        return {"kind": "any"}
    fields = [describe_field(name, field) for name, field in config.fields.items()]
    if kind == "SELECTOR":
        return {"kind": "selector", "fields": fields}
    return {"kind": "shape", "fields": fields, "open": kind == "PERMISSIVE_SHAPE"}


def describe_field(name: str, field: Any) -> Json:
    described = without_none(
        name=name,
        type=describe_type(field.config_type),
        required=field.is_required,
        description=field.description,
    )
    if field.default_provided and not getattr(field, "is_secret", False):
        described["default"] = exact_json(field.default_value)
    return described


def exact_json(value: Any) -> Any:
    """Wraps the numbers that JavaScript would change: see `common/model/exact-numbers.ts`."""
    if isinstance(value, dict):
        entries = cast("dict[Any, Any]", value).items()
        return {name_of(key): exact_json(item) for key, item in entries}
    if isinstance(value, (list, tuple)):
        return [exact_json(item) for item in cast("list[Any]", value)]
    if isinstance(value, float) and math.isnan(value):
        return "NaN"
    is_long = isinstance(value, int) and abs(value) >= MAX_EXACT_INTEGER
    if is_long or (isinstance(value, float) and (value.is_integer() or math.isinf(value))):
        return {"daglens/number": json.dumps(value).replace("Infinity", "1e999")}
    return value


def name_of(key: Any) -> str:
    """JSON has only text for keys."""
    return key if isinstance(key, str) else json.dumps(key, default=str)
