"""A job's run-config schema, in the shape of `common/model/config/schema.ts`."""

from __future__ import annotations

import contextlib
import math
import typing
from typing import Any

from daglens_worker.channel import Json
from daglens_worker.current.run_config import partition_config
from daglens_worker.current.selection import job_of
from daglens_worker.shared.config import describe_type, exact_json

LIMITS = dict(gt="gt", ge="ge", lt="lt", le="le", multiple_of="multipleOf", pattern="pattern")
LIMITS.update(min_length="minLength", max_length="maxLength")


def describe(target: Json) -> Json:
    job = job_of(target)
    schema = describe_type(job.run_config_schema.config_type)
    # A config mapping has a schema of its own, though a job's fixed config only adds defaults.
    for handle in job.graph.iterate_node_handles():
        op = job.get_node(handle).definition
        function = getattr(op, "compute_fn", None)
        if function and hasattr(function, "has_config_arg") and function.has_config_arg():
            path = [name for node in handle.path for name in ("ops", node)]
            constrain(follow(schema, [*path, "config"]), function.get_config_arg().annotation)
    for key, resource in job.resource_defs.items():
        model = getattr(resource, "configurable_resource_cls", None)
        constrain(follow(schema, ["resources", key, "config"]), model)
    defaults = partition_config(job, target) or getattr(job, "run_config", None) or {}
    return {"schema": schema, "defaults": exact_json(defaults)}


def follow(schema: Json, path: list[str]) -> Json:
    for name in path:
        types: Json = {field["name"]: field["type"] for field in schema.get("fields", [])}
        schema = types.get(name, {})
    return schema


def constrain(schema: Json, annotation: Any) -> None:
    """Adds the limits that Pydantic enforces, and that Dagster's schema leaves out."""
    if "of" in schema:
        inner = [kind for kind in typing.get_args(annotation) if kind is not type(None)]
        constrain(schema["of"], inner[-1] if inner else None)
        return
    model_fields: Json = getattr(annotation, "model_fields", {})
    by_name = {info.alias or name: info for name, info in model_fields.items()}
    for field in schema.get("fields", []):
        if info := by_name.get(field["name"]):
            if limits := limits_of(info, field["type"]):
                field["constraints"] = limits
            constrain(field["type"], info.annotation)


def limits_of(info: Any, schema: Json) -> Json:
    limits: Json = {}
    for rule in info.metadata:
        for attribute, name in LIMITS.items():
            with contextlib.suppress(AttributeError):
                value = getattr(rule, attribute)
                # JSON has no infinity, and that is no limit anyway.
                if isinstance(value, (int, str)) or (
                    isinstance(value, float) and math.isfinite(value)
                ):
                    limits[name] = value
    takes_none = info.annotation is Any or type(None) in typing.get_args(info.annotation)
    if schema["kind"] == "nullable" and not takes_none:
        limits["notNull"] = True
    return limits
