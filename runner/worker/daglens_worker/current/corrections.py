"""Corrects the instance's record, in the shape of `python/contract/corrections.ts`."""

from __future__ import annotations

from typing import Any

import dagster as dg
from dagster._core.storage.event_log.schema import AssetCheckExecutionsTable

from daglens_worker.channel import Json
from daglens_worker.current.instance import instance
from daglens_worker.current.partitions import dynamic_names, keys_of, none_yet, partitions_of
from daglens_worker.current.selection import find, job_of, resolve_clause
from daglens_worker.errors import Refusal, refuse
from daglens_worker.shared.keys import key_text, key_texts, parse_key
from daglens_worker.shared.loaded import repositories


def dynamic_sets(selection: Json | None = None) -> list[Json]:
    sets: dict[str, Json] = {}

    def note(partitions: Any, kind: str, user: str) -> None:
        names = dynamic_names(partitions)
        for name in filter(None, names):
            found = sets.setdefault(name, {"assets": [], "jobs": [], "isDimension": False})
            found[kind].append(user)
            found["isDimension"] |= len(names) > 1

    for repository, _ in repositories.values():
        for node in sorted(repository.asset_graph.asset_nodes, key=lambda node: node.key):
            note(node.partitions_def, "assets", key_text(node.key))
        for job in repository.get_all_jobs():
            if not job.name.startswith("__"):
                note(job.partitions_def, "jobs", job.name)
    wanted = sets if selection is None else names_in(selection)
    return [
        {"name": name, "keys": list(instance().get_dynamic_partitions(name)), **sets[name]}
        for name in sorted(sets)
        if name in wanted
    ]


def names_in(selection: Json) -> list[str | None]:
    if selection["kind"] == "assets":
        # These may be external, and so be part of no job.
        used = [node_of(key).partitions_def for key in selection["keys"]]
    else:
        used = [partitions_of(job_of(find(selection)))]
    return [name for partitions in used for name in dynamic_names(partitions)]


def keys_of_asset(asset: str) -> list[str]:
    partitions = node_of(asset).partitions_def
    if partitions is None:
        return []
    if keys := keys_of(partitions):
        return keys
    raise none_yet(partitions)


def node_of(asset: str) -> Any:
    key = parse_key(asset)
    nodes = [graph.get(key) for graph in asset_graphs() if graph.has(key)]
    if not nodes:
        known = key_texts(key for graph in asset_graphs() for key in graph.get_all_asset_keys())
        raise refuse("unknown-asset", [asset], known, asset=asset)
    # One repository may only name what another defines.
    return max(nodes, key=lambda node: node.is_executable)


def match_assets(clauses: list[str]) -> list[str]:
    keys: set[Any] = set()
    graphs = asset_graphs()
    for clause in clauses:
        refusals: list[Refusal] = []
        for graph in graphs:
            try:
                keys |= resolve_clause(graph, clause)
            except Refusal as refusal:
                refusals.append(refusal)
        if len(refusals) == len(graphs):
            raise refusals[0]
    return key_texts(keys)


def asset_graphs() -> list[Any]:
    return [loaded.definition.asset_graph for loaded in repositories.values()]


def add_partitions(name: str, keys: list[str]) -> None:
    instance().add_dynamic_partitions(name, keys)


def delete_partitions(name: str, keys: list[str]) -> None:
    for key in keys:
        instance().delete_dynamic_partition(name, key)


def report_materializations(asset: str, partitions: list[str], metadata: Json) -> None:
    for partition in partitions or [None]:
        event = dg.AssetMaterialization(parse_key(asset), partition=partition, metadata=metadata)
        instance().report_runless_asset_event(event)


def recorded_assets() -> list[str]:
    return key_texts(instance().all_asset_keys())


def wipe_asset(asset: str) -> None:
    key = parse_key(asset)
    instance().wipe_assets([key])
    # Early versions leave the results of checks behind, where later ones delete them.
    events, checks = instance().event_log_storage, AssetCheckExecutionsTable
    if events.has_table(checks.name):
        with events.index_connection() as connection:
            connection.execute(checks.delete().where(checks.c.asset_key == key.to_string()))


CALLS = {
    "dynamicSets": dynamic_sets,
    "keysOfAsset": keys_of_asset,
    "matchAssets": match_assets,
    "addPartitions": add_partitions,
    "deletePartitions": delete_partitions,
    "reportMaterializations": report_materializations,
    "recordedAssets": recorded_assets,
    "wipeAsset": wipe_asset,
}
