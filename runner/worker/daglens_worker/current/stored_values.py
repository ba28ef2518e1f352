"""Copies an asset's value, which its IO manager or its database is asked for."""

from __future__ import annotations

import inspect
import os
from typing import Any

from dagster import InMemoryIOManager, UPathIOManager

from daglens_worker.channel import Json
from daglens_worker.current.built_tables import is_duckdb_manager
from daglens_worker.current.instance import instance
from daglens_worker.current.partitions import valid_key
from daglens_worker.errors import refuse
from daglens_worker.shared.keys import parse_key
from daglens_worker.shared.loaded import repositories


def copy_value(
    destination: Json,
    partition: str | None = None,
    run: str | None = None,
    path: str | None = None,
    since: float | None = None,
) -> Json:
    """`run` is the one that built it last, and `path` is from that run's metadata."""
    from daglens_worker import late_edits

    with late_edits.refused(since):
        return copy_stored(destination, partition, run, path)


def copy_stored(
    destination: Json, partition: str | None, run: str | None, path: str | None
) -> Json:
    from daglens_worker.current.warehouse_tables import copy_table
    from daglens_worker.tables import destinations, values

    to = destinations.Destination(**destination)
    key = parse_key(to.asset)
    for repository, _ in repositories.values():
        if not repository.asset_graph.has(key):
            continue
        node = repository.asset_graph.get(key)
        # What a run has built can be shown even if its partition is no longer defined.
        if partition is not None and run is None:
            if node.partitions_def is None:
                raise refuse("not-partitioned")
            valid_key(node.partitions_def, partition)
        if copied := copy_table(node, to, run):
            return {**copied, "hasAllPartitions": True}
        with repository.get_asset_value_loader(instance=instance()) as loader:
            kind = python_type(node)
            try:
                value = loader.load_asset_value(key, python_type=kind, partition_key=partition)
            except Exception:
                if isinstance(manager_of(loader, node), InMemoryIOManager):
                    raise refuse("preview-transient", asset=to.asset) from None
                raise
            if value is None:
                raise refuse("preview-without-value", asset=to.asset)
            # What no step here writes may be a view of other files.
            origins = files_behind(manager_of(loader, node), path) if node.is_executable else []
            return {"source": node.io_manager_key, "origins": origins, **values.write(value, to)}
    raise refuse("unknown-asset", asset=to.asset)


def manager_of(loader: Any, node: Any) -> Any:
    return getattr(loader, "_resource_instance_cache", {}).get(node.io_manager_key)


def files_behind(manager: Any, path: str | None) -> list[str]:
    """Those that change whenever the value does. None are known of most IO managers."""
    if isinstance(manager, UPathIOManager) and path and os.path.isfile(path):
        code = [inspect.getmodule(kind) for kind in type(manager).__mro__]
        return [path, *filter(None, (getattr(module, "__file__", None) for module in code))]
    database = getattr(manager, "_database", None)
    if is_duckdb_manager(manager) and isinstance(database, str) and os.path.isfile(database):
        return [os.path.abspath(database), os.path.abspath(f"{database}.wal")]
    return []


def python_type(node: Any) -> Any:
    """A database's IO manager picks its reader by the type that is asked for."""
    if not node.is_executable:
        return None
    definition = node.assets_def
    name = definition.get_output_name_for_asset_key(node.key)
    kind = definition.node_def.output_def_named(name).dagster_type.typing_type
    return None if kind is Any else kind
