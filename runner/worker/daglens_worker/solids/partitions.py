"""A pipeline's partition sets. Each has its own keys, config, tags, mode and solid selection."""

from __future__ import annotations

from typing import Any

from daglens_worker.channel import Json
from daglens_worker.errors import refuse
from daglens_worker.shared.loaded import repositories


def partition_sets(repository: str, pipeline: str) -> list[Any]:
    if repository not in repositories:
        return []
    sets = repositories[repository].definition.partition_set_defs
    return sorted((each for each in sets if each.pipeline_name == pipeline), key=lambda s: s.name)


def partition_set_of(target: Json) -> Any:
    loaded = repositories[target["repository"]].definition
    return loaded.get_partition_set_def(target["partitionSet"])


def describe_partitioning(sets: list[Any]) -> Json | None:
    """It lists no keys, since that runs the user's functions."""
    if len(sets) != 1:
        names = ", ".join(each.name for each in sets)
        return {"kind": "unknown", "summary": f"partition sets {names}"} if sets else None
    # The attribute was renamed in 0.12.
    times = getattr(sets[0], "partition_params", None) or sets[0]._partitions_def
    if not hasattr(times, "schedule_type"):
        return {"kind": "static", "summary": f"partition set {sets[0].name}"}
    kind, start = times.schedule_type.value.lower(), times.start.strftime(times.fmt)
    return {
        "kind": kind,
        "summary": f"{kind} from {start} ({times.timezone or 'UTC'})",
    }


def candidate_sets(target: Json, selection: Json) -> list[Any]:
    """The partition sets that the selection leaves open."""
    sets = partition_sets(target["repository"], target["job"])
    name, mode = selection.get("partitionSet"), selection.get("mode")
    names = [each.name for each in sets]
    if name and name not in names:
        raise refuse("unknown-partition-set", [name], names, pipeline=target["job"], name=name)
    if name:
        return [each for each in sets if each.name == name]
    return [each for each in sets if each.mode == mode] or sets


def only_set(sets: list[Any]) -> Any:
    if len(sets) > 1:
        raise refuse("partition-set-needed", sets=[each.name for each in sets])
    return sets[0]


def choose_partition(sets: list[Any], choice: Json | None) -> tuple[Any, Any] | None:
    """A partition set and one of its partitions."""
    if choice is None or (choice["kind"] == "latest" and len(sets) != 1):
        return None
    if not sets:
        raise refuse("no-partition-set")
    if choice["kind"] == "range":
        raise refuse("pipeline-range")

    partitions = [(each, partition) for each in sets for partition in each.get_partitions()]
    if not partitions:
        raise refuse("no-partitions-yet")
    if choice["kind"] == "latest":
        return partitions[-1]
    key = choice["key"]
    found = [(each, partition) for each, partition in partitions if partition.name == key]
    if not found:
        keys = [partition.name for _, partition in partitions]
        if len(sets) > 1:
            raise refuse("partition-in-no-set", [key], keys, key=key)
        raise refuse("unknown-partition", [key], keys, key=key, first=keys[0], last=keys[-1])
    only_set([each for each, _ in found])
    return found[0]
