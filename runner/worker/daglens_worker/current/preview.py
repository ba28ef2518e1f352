"""Loads an asset's value through its IO manager."""

from __future__ import annotations

from typing import Any

from daglens_worker.channel import Json
from daglens_worker.current.instance import instance
from daglens_worker.current.warehouse_preview import preview_table
from daglens_worker.errors import refuse
from daglens_worker.shared.keys import parse_key
from daglens_worker.shared.loaded import repositories
from daglens_worker.tables import tabulate


def preview_value(
    asset: str, rows: int, partition: str | None = None, run: str | None = None
) -> Json:
    """`run` is the one that built it last."""
    key = parse_key(asset)
    for repository, _ in repositories.values():
        if not repository.asset_graph.has(key):
            continue
        node = repository.asset_graph.get(key)
        if shown := preview_table(node, rows, run):
            return {**shown, "hasAllPartitions": True}
        with repository.get_asset_value_loader(instance=instance()) as loader:
            kind = python_type(node)
            value = loader.load_asset_value(key, python_type=kind, partition_key=partition)
            if value is None:
                raise refuse("preview-without-value", asset=asset)
            return {"source": node.io_manager_key, **tabulate(value, rows)}
    raise refuse("unknown-asset", asset=asset)


def python_type(node: Any) -> Any:
    """A database's IO manager picks its reader by the type that is asked for."""
    if not node.is_executable:
        return None
    definition = node.assets_def
    name = definition.get_output_name_for_asset_key(node.key)
    kind = definition.node_def.output_def_named(name).dagster_type.typing_type
    return None if kind is Any else kind
