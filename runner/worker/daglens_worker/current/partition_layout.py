"""Describes what is partitioned and how, in the shape of `python/contract/partitions.ts`.

A definition or a mapping travels as a recipe. Dagster's own kinds are serialized, so that a worker
without the user's code can list their keys later. Any other is known only to this process.
"""

from __future__ import annotations

import contextlib
import hashlib
from typing import Any

import dagster as dg
from dagster._core.remote_representation.external_data import PartitionsSnap
from dagster._serdes import deserialize_value, serialize_value

from daglens_worker.channel import Json, present
from daglens_worker.current.partitions import ask, describe_partitioning, keys_of
from daglens_worker.shared.keys import key_text, key_texts
from daglens_worker.shared.loaded import repositories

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
        return self._ids[id(partitions)][1]


def describe_asset(graph: Any, node: Any, sets: Sets) -> Json:
    policy = node.backfill_policy
    parents = sorted(key for key in node.parent_keys if graph.has(key))
    return present(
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
    name = digest(recipe["recipe"] + ours + theirs)
    return {**recipe, "kind": "mapped", "id": name, "portable": portable, "parentSet": theirs}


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


def keys_of_set(recipe: str, stamp: str | None = None) -> Json | None:
    partitions = revive(recipe)
    current = stamp_of(partitions)
    return None if current == stamp else {"stamp": current, "keys": keys_of(partitions)}


def stamp_of(partitions: Any) -> str:
    if isinstance(partitions, dg.MultiPartitionsDefinition):
        return " ".join(stamp_of(each.partitions_def) for each in partitions.partitions_defs)
    is_dagsters = type(partitions).__module__.startswith("dagster.")
    if is_dagsters and isinstance(partitions, dg.TimeWindowPartitionsDefinition):
        return str(ask(partitions.get_last_partition_key))
    return digest(repr(keys_of(partitions)))


def upstream_keys(mapping: str, child: str, parent: str, keys: list[str]) -> list[list[str]]:
    reads = revive(mapping).get_upstream_mapped_partitions_result_for_partitions
    ours, theirs = revive(child), revive(parent)
    results = (ask(reads, subset_of(ours, [key]), ours, theirs) for key in keys)
    return [keys_of(result.partitions_subset) for result in results]


def downstream_keys(mapping: str, child: str, parent: str, keys: list[str]) -> list[str]:
    readers = revive(mapping).get_downstream_partitions_for_partitions
    theirs = revive(parent)
    return keys_of(ask(readers, subset_of(theirs, keys), theirs, revive(child)))


def subset_of(partitions: Any, keys: list[str]) -> Any:
    if isinstance(partitions, dg.MultiPartitionsDefinition):
        keys = [partitions.get_partition_key_from_str(key) for key in keys]
    return ask(partitions.subset_with_partition_keys, keys)


def digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


CALLS = {
    "partitionLayout": layout,
    "keysOfSet": keys_of_set,
    "upstreamKeys": upstream_keys,
    "downstreamKeys": downstream_keys,
}
