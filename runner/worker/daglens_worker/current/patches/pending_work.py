"""Shows automation conditions the work that Daglens has yet to do.

Dagster finds work in progress in its queued runs and its backfills. Ours are in neither, so a child
would otherwise start before its parents have ended.
"""

from __future__ import annotations

import functools
from typing import Any, Callable

from dagster._core.definitions.events import AssetKeyPartitionKey

from daglens_worker.channel import Json
from daglens_worker.errors import unsupported_change
from daglens_worker.shared.keys import parse_check, parse_key
from daglens_worker.shared.patching import Target

# By whether the work is a backfill's. A project with no conditions needs neither, so they are
# verified at use and not at start.
METHODS = {
    in_backfill: Target(
        "dagster._core.asset_graph_view.asset_graph_view",
        f"AssetGraphView.compute_{kind}_in_progress_subset",
    )
    for in_backfill, kind in ((False, "run"), (True, "backfill"))
}
# The rules of an `AutoMaterializePolicy` ask this instead.
BACKFILL_TARGETS = Target(
    "dagster._utils.caching_instance_queryer",
    "CachingInstanceQueryer.get_active_backfill_target_asset_graph_subset",
)


def show_to(view: Any, pending: list[Json]) -> None:
    for in_backfill, method in METHODS.items():
        if reason := method.misfit():
            raise unsupported_change(reason)
        partitions: dict[Any, set[str]] = {}
        for work in pending:
            if work["inBackfill"] == in_backfill:
                key = parse_check(work) if "name" in work else parse_key(work["asset"])
                partitions.setdefault(key, set()).update(work["partitions"])
        stock = getattr(view, method.attribute)
        setattr(view, method.attribute, widened(view, stock, partitions))
        if in_backfill and not BACKFILL_TARGETS.misfit():
            show_to_policies(view, partitions)


def show_to_policies(view: Any, partitions: dict[Any, set[str]]) -> None:
    queryer = view.get_inner_queryer_for_back_compat()
    stock = getattr(queryer, BACKFILL_TARGETS.attribute)

    @functools.lru_cache(maxsize=1)
    def targets() -> Any:
        assets = partitions.keys() & view.asset_graph.get_all_asset_keys()
        ours = [subset_of(view, key, partitions[key]) for key in assets]
        return stock() | stock().from_entity_subsets(ours)

    setattr(queryer, BACKFILL_TARGETS.attribute, targets)


def widened(view: Any, stock: Callable[..., Any], partitions: dict[Any, set[str]]) -> Any:
    async def compute(*, key: Any, **others: Any) -> Any:
        found = await stock(key=key, **others)
        if key not in partitions:
            return found
        return found.compute_union(subset_of(view, key, partitions[key]))

    return compute


def subset_of(view: Any, key: Any, partitions: set[str]) -> Any:
    """Leaves out the keys that are no longer partitions. Without partitions, it is the whole."""
    whole = view.get_full_subset(key=key)
    if not whole.is_partitioned:
        return whole
    if hasattr(key, "asset_key"):
        return subset_of(view, key.asset_key, partitions).compute_mapped_subset(key, "down")
    known = partitions & set(whole.expensively_compute_partition_keys())
    cells = {AssetKeyPartitionKey(key, partition) for partition in known}
    return view.get_asset_subset_from_asset_partitions(key, cells)
