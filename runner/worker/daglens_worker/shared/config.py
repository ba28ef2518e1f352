"""Reads run config files, and describes config as `common/model/config/schema.ts` does."""

from __future__ import annotations

import json
from typing import Any, Callable

import yaml

from daglens_worker.channel import Json, present
from daglens_worker.errors import refuse

SCALARS = {"String": "string", "Int": "int", "Float": "float", "Bool": "bool"}


def read_files(config_from_files: Callable[[list[str]], Any], files: list[str]) -> Any:
    try:
        return config_from_files(files)
    except Exception as error:
        cause = error.__cause__ if isinstance(error.__cause__, yaml.YAMLError) else error
        raise refuse(f"The run config cannot be read. {cause}") from None


def describe_config_errors(error: Any) -> list[Json]:
    return [
        {
            "path": [str(name) for name in problem.stack.levels],
            "message": problem.message,
            "missing": problem.reason.name.startswith("MISSING_REQUIRED"),
        }
        for problem in error.errors
    ]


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
    described = present(
        name=name,
        type=describe_type(field.config_type),
        required=field.is_required,
        description=field.description,
    )
    if field.default_provided and not getattr(field, "is_secret", False):
        described["default"] = plain_json(field.default_value)
    return described


def plain_json(value: Any) -> Any:
    """For display only: JSON has no infinity, and only text for keys."""
    return json.loads(json.dumps(value, default=str), parse_constant=str)
