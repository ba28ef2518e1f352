"""What a tick changes in the instance besides runs: dynamic partitions and asset events.

A function may ask for these in its result, or make them itself through `context.instance`.
"""

from __future__ import annotations

import contextlib
from typing import Any, Generator, Sequence

import dagster as dg

from daglens_worker.current.instance import instance
from daglens_worker.shared.keys import key_text
from daglens_worker.shared.patching import Function, Patch

METHODS = {
    "get_dynamic_partitions": "self, partitions_def_name",
    "has_dynamic_partition": "self, partitions_def_name, partition_key",
    "add_dynamic_partitions": "self, partitions_def_name, partition_keys",
    "delete_dynamic_partition": "self, partitions_def_name, partition_key",
    "report_runless_asset_event": "self, asset_event",
}

PATCH = Patch(
    "tick effects",
    needed=True,
    targets=[Function("dagster", f"DagsterInstance.{name}", METHODS[name]) for name in METHODS],
)


@contextlib.contextmanager
def watched(test: bool) -> Generator[list[str], None, None]:
    """The list grows by one phrase for each change. In a test, nothing is written."""
    effects: list[str] = []
    store = instance()
    stock: Any = store.__class__
    imagined: dict[str, list[str]] = {}

    def keys_of(partitions_def_name: str) -> list[str]:
        if partitions_def_name in imagined:
            return imagined[partitions_def_name]
        return stock.get_dynamic_partitions(store, partitions_def_name)

    def has(partitions_def_name: str, partition_key: str) -> bool:
        return partition_key in keys_of(partitions_def_name)

    def add(partitions_def_name: str, partition_keys: Sequence[str]) -> None:
        known = keys_of(partitions_def_name)
        taken = set(known)
        new = [key for key in dict.fromkeys(partition_keys) if key not in taken]
        if test:
            imagined[partitions_def_name] = [*known, *new]
        else:
            stock.add_dynamic_partitions(store, partitions_def_name, partition_keys)
        if new:
            what = f"partition {new[0]}" if len(new) == 1 else f"{len(new)} partitions"
            effects.append(f"add {what} to {partitions_def_name}")

    def delete(partitions_def_name: str, partition_key: str) -> None:
        known = keys_of(partitions_def_name)
        if test:
            imagined[partitions_def_name] = [key for key in known if key != partition_key]
        else:
            stock.delete_dynamic_partition(store, partitions_def_name, partition_key)
        if partition_key in known:
            effects.append(f"delete partition {partition_key} from {partitions_def_name}")

    def report(asset_event: Any) -> None:
        if not test:
            stock.report_runless_asset_event(store, asset_event)
        effects.append(f"record an event for {key_text(asset_event.asset_key)}")

    store.add_dynamic_partitions, store.delete_dynamic_partition = add, delete
    store.report_runless_asset_event = report
    if test:
        store.get_dynamic_partitions, store.has_dynamic_partition = keys_of, has
    try:
        yield effects
    finally:
        for name in METHODS:
            if name in vars(store):
                delattr(store, name)


def apply(result: Any) -> None:
    for event in result.asset_events:
        instance().report_runless_asset_event(event)
    requests: list[Any] = result.dynamic_partitions_requests or []
    for request in requests:
        if isinstance(request, dg.AddDynamicPartitionsRequest):
            instance().add_dynamic_partitions(request.partitions_def_name, request.partition_keys)
        else:
            for key in request.partition_keys:
                instance().delete_dynamic_partition(request.partitions_def_name, key)
