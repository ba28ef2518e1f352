"""Joins the asset graphs of a workspace's code locations, as Dagster's daemon does.

Locations cannot share a process, so each gives an outline of itself: all that conditions ask of it.
"""

from __future__ import annotations

import contextlib
import functools
import json
import os
import warnings
from typing import Any, Iterable

import dagster as dg
from dagster._serdes import deserialize_value, serialize_value

from daglens_worker.channel import Json
from daglens_worker.current.freshness import policy_of
from daglens_worker.current.partition_layout import recipe_of, revive
from daglens_worker.shared.keys import key_text, parse_key
from daglens_worker.shared.loaded import repositories
from daglens_worker.shared.triggers import user_files
from daglens_worker.sharing import stamps
from daglens_worker.user_code import is_user_file

# Where several locations have an asset, the earliest of these speaks for it.
RANKS = ("materializable", "observable", "external", "named")


def outline() -> Json:
    read = [path for path in stamps.paths() if is_user_file(path) and may_hold_definitions(path)]
    return {"assets": own_assets(), "files": sorted({*user_files(), *read})}


def own_assets() -> str:
    graphs = (loaded.definition.asset_graph for loaded in repositories.values())
    return json.dumps([describe(graph, node) for graph in graphs for node in graph.asset_nodes])


def may_hold_definitions(path: str) -> bool:
    """A folder that is no package may be where runs write their data."""
    return os.path.isfile(path) or os.path.isfile(os.path.join(path, "__init__.py"))


def describe(graph: Any, node: Any) -> Json:
    condition, mappings = node.automation_condition, node.partition_mappings
    return {
        "key": key_text(node.key),
        "rank": rank_of(node),
        "partitions": portable(node.partitions_def),
        "deps": {key_text(key): portable(mappings.get(key)) for key in node.parent_keys},
        "checks": {key.name: graph.get(key).blocking for key in node.check_keys},
        "freshness": portable(policy_of(node)),
        "codeVersion": node.code_version,
        # A condition's `allow` and `ignore` select parents by these.
        "labels": {
            "group_name": node.group_name,
            "tags": dict(node.tags),
            "owners": list(node.owners),
        },
        "isVirtual": getattr(node, "is_virtual", False),
        "condition": condition and condition.is_serializable and serialize_value(condition),
    }


def rank_of(node: Any) -> int:
    if node.is_executable:
        return RANKS.index("materializable" if node.is_materializable else "observable")
    is_stub = "dagster/auto_created_stub_asset" in node.metadata
    return RANKS.index("named" if is_stub else "external")


def portable(value: Any) -> str | None:
    recipe = value and recipe_of(value, "")
    return recipe["recipe"] if recipe and recipe["portable"] else None


@functools.lru_cache(maxsize=1)
def joined(graph: Any, outlines: tuple[str, ...]) -> Any:
    """The graph itself, if no other location or repository is upstream or downstream of it."""
    if len(repositories) > 1:
        outlines = (own_assets(), *outlines)
    foreign: dict[Any, Json] = {}
    assets: list[Json] = [asset for each in outlines for asset in json.loads(each)]
    for asset in sorted(assets, key=lambda it: it["rank"]):
        key = parse_key(asset["key"])
        if not graph.has(key) or asset["rank"] < rank_of(graph.get(key)):
            foreign.setdefault(key, asset)
    related = related_to(graph, foreign)
    if not related:
        return graph

    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        own = [each for each in graph.assets_defs if each.is_executable]
        outside = [node for node in graph.asset_nodes if not node.is_executable]
        named = [
            dg.AssetsDefinition(specs=[n.to_asset_spec()]) for n in outside if n.key not in related
        ]
        others = [stand_in(key, foreign[key], number) for number, key in enumerate(related)]
        whole = graph.from_assets([*own, *named, *others])
    jobs = getattr(graph, "_asset_job_nodes_by_key", None)
    return whole.with_job_nodes(jobs.values()) if jobs else whole


def related_to(graph: Any, foreign: dict[Any, Json]) -> dict[Any, None]:
    """The foreign assets above and below the graph's own, in a steady order."""
    parents = {key: list(map(parse_key, asset["deps"])) for key, asset in foreign.items()}
    children: dict[Any, list[Any]] = {}
    for key, above in parents.items():
        for parent in above:
            children.setdefault(parent, []).append(key)
    own = graph.get_all_asset_keys()
    return dict.fromkeys(sorted((reach(own, parents) | reach(own, children)) & foreign.keys()))


def reach(start: Iterable[Any], edges: dict[Any, list[Any]]) -> set[Any]:
    found = set(start)
    frontier = list(found)
    while frontier:
        new = set(edges.get(frontier.pop(), ())) - found
        found |= new
        frontier += new
    return found


def stand_in(key: Any, asset: Json, number: int) -> Any:
    """It is never run: a sensor asks only for the assets of its own location."""
    deps = [
        dg.AssetDep(parse_key(parent), partition_mapping=recipe and revived(revive, recipe))
        for parent, recipe in asset["deps"].items()
    ]
    # Before Dagster 1.11, this parameter takes another kind of policy.
    policy = revived(deserialize_value, asset["freshness"])
    freshness: Json = {"freshness_policy": policy} if policy else {}
    is_virtual = asset["isVirtual"] and hasattr(dg.AssetSpec, "is_virtual")
    virtual: Json = {"is_virtual": True} if is_virtual else {}
    spec = dg.AssetSpec(
        key,
        deps=deps,
        code_version=asset["codeVersion"],
        partitions_def=asset["partitions"] and revived(revive, asset["partitions"]),
        automation_condition=revived(deserialize_value, asset["condition"]),
        **freshness,
        **asset["labels"],
        **virtual,
    )
    checks = [
        dg.AssetCheckSpec(name, asset=key, blocking=blocking)
        for name, blocking in asset["checks"].items()
    ]
    kind = RANKS[int(asset["rank"])]
    if kind not in ("materializable", "observable"):
        return dg.AssetsDefinition(specs=[spec])
    decorator: Any = (
        dg.multi_asset if kind == "materializable" else dg.multi_observable_source_asset
    )
    options = {"check_specs": checks, "partitions_def": spec.partitions_def}
    return decorator(name=f"neighbour_{number}", specs=[spec], **options)(lambda: None)


def revived(read: Any, text: str | None) -> Any:
    """Another location may have a newer Dagster, with kinds that this one lacks."""
    with contextlib.suppress(Exception):
        return read(text) if text else None
