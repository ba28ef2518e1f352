"""What goes into a planned asset besides its code: its parents' values, and resources."""

from __future__ import annotations

from typing import Any

from dagster._core.execution.resources_init import (
    get_dependencies,
    get_required_resource_keys_for_step,
    resolve_resource_dependencies,
)

from daglens_worker.shared.keys import key_text
from daglens_worker.shared.loaded import Planned


def loaded_assets(job: Any, key: Any) -> list[str]:
    """Those that it is tied to by `deps` alone are left out."""
    definition = job.asset_layer.asset_graph.get(key).assets_def
    inputs = definition.node_def.input_dict
    named = definition.node_keys_by_input_name.items()
    return sorted(
        {key_text(key) for name, key in named if not inputs[name].dagster_type.is_nothing}
    )


def resources_by_node(built: Planned) -> dict[str, list[str]]:
    """For each op or graph at the top of the job, with the resources that its own depend on."""
    needs = resolve_resource_dependencies(built.job.resource_defs)
    found: dict[str, set[str]] = {}
    for step in built.plan.steps:
        keys = found.setdefault(step.node_handle.path[0], set())
        for key in get_required_resource_keys_for_step(built.job, step, built.plan):
            keys.update(get_dependencies(key, needs) if key in needs else [key])
    return {node: sorted(keys) for node, keys in found.items()}
