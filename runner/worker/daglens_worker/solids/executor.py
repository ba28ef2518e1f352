"""Describes a pipeline's executor, and whether its outputs outlive their process."""

from __future__ import annotations

import ast
import inspect
import os
import textwrap
from types import CodeType
from typing import Any, Iterator

import dagster as dg
from dagster.core.execution.context_creation_pipeline import executor_def_from_config
from dagster.core.execution.plan.plan import can_isolate_steps

from daglens_worker.channel import Json
from daglens_worker.shared.source_code import text_of
from daglens_worker.start_method import USUAL


def describe_executor(pipeline: Any, resolved_config: Any) -> Json:
    mode = pipeline.get_mode_definition(resolved_config.mode)
    name = executor_def_from_config(mode, resolved_config).name
    settings: Json = resolved_config.execution.execution_engine_config or {}
    in_memory = name == "in_process" and keeps_outputs_in_memory(pipeline, mode, resolved_config)
    return {
        "name": name,
        "inMemory": in_memory,
        "maxConcurrent": settings.get("max_concurrent") or os.cpu_count() or 1,
        "tagLimits": [],
        "retries": "disabled" not in (settings.get("retries") or ()),
        "startMethod": USUAL if name == "multiprocess" else None,
        "eager": False,
    }


def keeps_outputs_in_memory(pipeline: Any, mode: Any, resolved_config: Any) -> bool:
    keys = {
        o.io_manager_key for solid in pipeline._all_node_defs.values() for o in solid.output_defs
    }
    # Intermediate storage, the older way to store outputs, stands in for the default IO manager.
    if resolved_config.intermediate_storage_def_for_mode(mode).is_persistent:
        keys.discard("io_manager")
    elif not can_isolate_steps(pipeline, mode):
        return True
    functions = (mode.resource_defs[key].resource_fn for key in keys)
    return any(map(holds_its_value, (code for f in functions for code in output_handlers(f))))


def output_handlers(resource_fn: Any) -> Iterator[CodeType]:
    """Each `handle_output` that a resource's function names or holds. Nothing is run."""
    function = inspect.unwrap(resource_fn)
    if not inspect.isfunction(function):
        return
    yield from nested_handlers(function.__code__)
    names = inspect.getclosurevars(function)
    for value in (*names.nonlocals.values(), *names.globals.values()):
        kind = value if isinstance(value, type) else type(value)
        if issubclass(kind, dg.IOManager):
            yield inspect.unwrap(kind.handle_output).__code__


def nested_handlers(code: CodeType) -> Iterator[CodeType]:
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from [inner] if inner.co_name == "handle_output" else nested_handlers(inner)


def holds_its_value(handler: CodeType) -> bool:
    """Whether it assigns the output to an item or attribute, as in `self.values[key] = obj`."""
    try:
        tree = ast.parse(textwrap.dedent(text_of(handler)))
    except SyntaxError:
        return False
    return any(
        isinstance(node, ast.Assign)
        and isinstance(node.targets[0], (ast.Subscript, ast.Attribute))
        and getattr(node.value, "id", None) in handler.co_varnames[2:3]
        for node in ast.walk(tree)
    )
