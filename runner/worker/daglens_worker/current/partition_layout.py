"""Describes what is partitioned and how, in the shape of `python/contract/partitions.ts`.

A definition or a mapping travels as a recipe. Dagster's own kinds are serialized, so that a worker
without the user's code can list their keys later. Any other is known only to this process.
"""

from __future__ import annotations

import contextlib
import hashlib
import inspect
import math
from typing import Any

import dagster as dg
from dagster._check import CheckError
from dagster._core.remote_representation.external_data import PartitionsSnap
from dagster._serdes import deserialize_value, serialize_value

from daglens_worker.channel import Json, without_none
from daglens_worker.current.partitions import (
    call_with_instance,
    describe_partitioning,
    dynamic_names,
    has_key,
    keys_of,
)
from daglens_worker.shared.keys import key_text, key_texts
from daglens_worker.shared.loaded import repositories
from daglens_worker.shared.source_code import text_of
from daglens_worker.user_code import is_user_file

_by_recipe: dict[str, Any] = {}


def layout() -> Json:
    sets = Sets()
    found: Json = {"sets": sets.described, "assets": [], "bundles": [], "jobs": []}
    for repository, _ in repositories.values():
        graph = repository.asset_graph
        nodes = [n for n in graph.asset_nodes if n.partitions_def and not n.is_observable]
        nodes.sort(key=lambda node: node.key)
        found["assets"] += [describe_asset(graph, node, sets) for node in nodes]
        if nodes:
            whole = (d for d in graph.assets_defs if len(d.keys) > 1 and not d.can_subset)
            found["bundles"] += sorted(key_texts(d.keys) for d in whole if d.is_materializable)
        for job in repository.get_all_jobs():
            if job.partitions_def and not job.name.startswith("__"):
                found["jobs"].append({"name": job.name, "set": sets.add(job.partitions_def)})
    return found


class Sets:
    def __init__(self) -> None:
        self.described: Json = {}
        self._ids: dict[int, tuple[Any, str]] = {}

    def add(self, partitions: Any) -> str:
        # Comparing two definitions may list their keys, so they are told apart by identity.
        if id(partitions) not in self._ids:
            recipe = recipe_of(partitions, f"set {len(self._ids)}")
            name = digest(recipe["recipe"])
            self._ids[id(partitions)] = (partitions, name)
            self.described[name] = {**(describe_partitioning(partitions) or {}), **recipe}
            if any(names := dynamic_names(partitions)):
                self.described[name]["dynamic"] = names
        return self._ids[id(partitions)][1]


def describe_asset(graph: Any, node: Any, sets: Sets) -> Json:
    policy = node.backfill_policy
    parents = sorted(key for key in node.parent_keys if graph.has(key))
    return without_none(
        key=key_text(node.key),
        set=sets.add(node.partitions_def),
        batch=policy.max_partitions_per_run if policy else 1,
        checks=sorted(check.name for check in node.check_keys),
        links=[
            {"parent": key_text(key), "link": describe_link(graph, node, graph.get(key), sets)}
            for key in parents
        ],
    )


def describe_link(graph: Any, child: Any, parent: Any, sets: Sets) -> Json:
    if parent.partitions_def is None:
        return {"kind": "all"}
    ours, theirs = sets.add(child.partitions_def), sets.add(parent.partitions_def)
    mapping = child.partition_mappings.get(parent.key)
    if ours == theirs and (mapping is None or is_key_for_key(mapping)):
        return {"kind": "same"}
    mapping = graph.get_partition_mapping(child.key, parent.key)
    if isinstance(mapping, dg.AllPartitionMapping):
        return {"kind": "all"}
    recipe = recipe_of(mapping, f"{key_text(parent.key)} to {key_text(child.key)}")
    portable = recipe["portable"] and all(sets.described[s]["portable"] for s in (ours, theirs))
    name = digest(recipe["recipe"] + ours + theirs + ("" if portable else version_of(mapping)))
    return {**recipe, "kind": "mapped", "id": name, "portable": portable, "parentSet": theirs}


def version_of(mapping: Any) -> str:
    """What is known of a mapping of the user's own holds until its code or its fields change."""
    members = inspect.getmembers(mapping.__class__, inspect.isfunction)
    own = [
        function.__code__ for _, function in members if is_user_file(function.__code__.co_filename)
    ]
    fields = (
        mapping._asdict() if hasattr(mapping, "_asdict") else getattr(mapping, "__dict__", None)
    )
    return repr([list(map(text_of, own)), fields])


def is_key_for_key(mapping: Any) -> bool:
    if type(mapping) is dg.TimeWindowPartitionMapping:
        return mapping.start_offset == mapping.end_offset == 0
    return type(mapping) is dg.IdentityPartitionMapping


def recipe_of(value: Any, local_name: str) -> Json:
    recipe, portable = local_name, False
    if type(value).__module__.startswith("dagster."):
        # Dagster refuses partitions that come from a function of the user's.
        with contextlib.suppress(Exception):
            is_set = hasattr(value, "get_partition_keys")
            packable: Any = PartitionsSnap.from_def(value) if is_set else value
            recipe = serialize_value(packable)
            portable = True
    _by_recipe[recipe] = value
    return {"recipe": recipe, "portable": portable}


def revive(recipe: str) -> Any:
    if recipe not in _by_recipe:
        value: Any = deserialize_value(recipe)
        is_set = isinstance(value, PartitionsSnap)
        _by_recipe[recipe] = value.get_partitions_definition() if is_set else value
    return _by_recipe[recipe]


def keys_of_set(
    recipe: str, stamp: str | None = None, most: int | None = None
) -> Json | str | None:
    partitions = revive(recipe)
    current = stamp_of(partitions)
    if current == stamp:
        return None
    # The stamp of time windows is their last key, so only those after it are new.
    is_extended = stamp and is_by_time(partitions) and has_key(partitions, stamp)
    if (
        most is not None
        and (windows_from(partitions, stamp) if is_extended else size_of(partitions)) > most
    ):
        return "many"
    if not is_extended:
        return {"stamp": current, "keys": keys_of(partitions), "added": False}
    keys = call_with_instance(
        partitions.get_partition_keys_in_range, dg.PartitionKeyRange(str(stamp), current)
    )
    return {"stamp": current, "keys": list(keys[1:]), "added": True}


def size_of(partitions: Any) -> float:
    """Roughly, and without listing time windows."""
    if isinstance(partitions, dg.MultiPartitionsDefinition):
        return math.prod(size_of(each.partitions_def) for each in partitions.partitions_defs)
    if is_by_time(partitions):
        return windows_from(partitions, call_with_instance(partitions.get_first_partition_key))
    return len(keys_of(partitions))


def windows_from(partitions: Any, first: str | None) -> float:
    if first is None:
        return 0
    window = partitions.time_window_for_partition_key(first)
    end = partitions.time_window_for_partition_key(
        call_with_instance(partitions.get_last_partition_key)
    ).end
    return (end - window.start) / (window.end - window.start)


def is_by_time(partitions: Any) -> bool:
    is_dagsters = type(partitions).__module__.startswith("dagster.")
    return is_dagsters and isinstance(partitions, dg.TimeWindowPartitionsDefinition)


def stamp_of(partitions: Any) -> str:
    if isinstance(partitions, dg.MultiPartitionsDefinition):
        return " ".join(stamp_of(each.partitions_def) for each in partitions.partitions_defs)
    if is_by_time(partitions):
        return str(call_with_instance(partitions.get_last_partition_key))
    return digest(repr(keys_of(partitions)))


def upstream_keys(mapping: str, child: str, parent: str, keys: list[str]) -> list[list[str]]:
    reads = revive(mapping).get_upstream_mapped_partitions_result_for_partitions
    ours, theirs = revive(child), revive(parent)
    results = (call_with_instance(reads, subset_of(ours, [key]), ours, theirs) for key in keys)
    return [keys_of(result.partitions_subset) for result in results]


def downstream_keys(mapping: str, child: str, parent: str, keys: list[str]) -> list[str]:
    readers = revive(mapping).get_downstream_partitions_for_partitions
    theirs = revive(parent)
    return keys_of(call_with_instance(readers, subset_of(theirs, keys), theirs, revive(child)))


def matching_keys(source: str, target: str, keys: list[str]) -> list[str] | None:
    """By the mapping that Dagster infers between two assets that have these sets."""
    ours, theirs = revive(source), revive(target)
    if is_by_time(ours) and is_by_time(theirs):
        mapping: Any = dg.TimeWindowPartitionMapping()
    else:
        mapping = dg.MultiToSingleDimensionPartitionMapping()
    readers = mapping.get_downstream_partitions_for_partitions
    try:
        return keys_of(call_with_instance(readers, subset_of(ours, keys), ours, theirs))
    except (dg.DagsterError, CheckError):
        return None


def subset_of(partitions: Any, keys: list[str]) -> Any:
    if isinstance(partitions, dg.MultiPartitionsDefinition):
        keys = [partitions.get_partition_key_from_str(key) for key in keys]
    return call_with_instance(partitions.subset_with_partition_keys, keys)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


CALLS = {
    "partitionLayout": layout,
    "keysOfSet": keys_of_set,
    "upstreamKeys": upstream_keys,
    "matchingKeys": matching_keys,
    "downstreamKeys": downstream_keys,
}
