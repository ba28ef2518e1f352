"""The asset graphs that a simulation plays on."""

from __future__ import annotations

from typing import Any

from daglens_worker.current.neighbours import joined
from daglens_worker.shared.loaded import repositories

# Of the workspace's other code locations, which stand still.
outlines: list[str] = []


def node_of(key: Any) -> Any:
    """Of an asset or a check. None if the code no longer has it."""
    graphs = (
        joined(each.definition.asset_graph, tuple(outlines)) for each in repositories.values()
    )
    nodes = [graph.get(key) for graph in graphs if has(graph, key)]
    # One repository may only name what another builds.
    return max(nodes, key=lambda node: getattr(node, "is_executable", True), default=None)


def has(graph: Any, key: Any) -> bool:
    return key in graph.asset_check_keys if hasattr(key, "asset_key") else graph.has(key)
