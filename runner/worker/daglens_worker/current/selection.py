"""Turns what the user chose into a target: one job, the part of it to run, and a partition."""

from __future__ import annotations

import contextlib
import functools
import json
import re
import warnings
from typing import Any

import dagster as dg

from daglens_worker.channel import Json, without_none
from daglens_worker.current.partitions import all_keys, choose_partition, keys_between
from daglens_worker.errors import Refusal, refuse
from daglens_worker.shared.keys import check_json, key_text, key_texts, parse_check, parse_key
from daglens_worker.shared.loaded import repositories

IMPLICIT_JOB = "__ASSET_JOB"


def select(selection: Json, partition: Json | None = None) -> Json:
    target = find(selection)
    job = job_of(target)
    chosen = choose_partition(job, partition, required=selection["kind"] != "job")
    return {**target, **chosen}


def partition_keys(selection: Json) -> list[str]:
    return all_keys(job_of(find(selection)))


def keys_in_range(selection: Json, first: str, last: str) -> list[str]:
    return keys_between(job_of(find(selection)), first, last)


def select_assets(selection: Json) -> list[str]:
    return find_assets(selection)["assets"]


def prepare_job(selection: Json) -> None:
    """Each run of a part of a job records the whole job too, which is slow to describe."""
    for name, loaded in repositories.items():
        wanted = selection.get("name") if selection["kind"] == "job" else IMPLICIT_JOB
        if selection.get("repository") in (None, name) and loaded.definition.has_job(wanted or ""):
            loaded.definition.get_job(wanted).get_job_snapshot_id()


def op_names(selection: Json) -> list[str]:
    return list(job_of(find(selection)).graph.node_dict)


def job_of(target: Json) -> Any:
    names = ("repository", "job", "ops", "assets", "checks")
    return subset_job(json.dumps([target.get(name) for name in names]))


@functools.lru_cache(maxsize=None)
def subset_job(wanted: str) -> Any:
    repository, name, ops, assets, checks = json.loads(wanted)
    job = repositories[repository].definition.get_job(name)
    try:
        return job.get_subset(
            op_selection=ops,
            asset_selection=None if assets is None else set(map(parse_key, assets)),
            asset_check_selection=None if checks is None else set(map(parse_check, checks)),
        )
    except (dg.DagsterInvalidSubsetError, dg.DagsterInvalidDefinitionError) as error:
        names = [str(handle) for handle in job.graph.iterate_node_handles()]
        raise refuse("invalid-subset", map(bare_name, ops or []), names, cause=str(error)) from None


def find(selection: Json) -> Json:
    return find_job(selection) if selection["kind"] == "job" else find_assets(selection)


def find_job(selection: Json) -> Json:
    name, repository = selection.get("name"), selection.get("repository")
    if repository and repository not in repositories:
        raise refuse("unknown-repository", [repository], repositories, name=repository)
    jobs = [
        (owner, job)
        for owner, loaded in repositories.items()
        for job in loaded.definition.job_names
        if repository in (None, owner)
    ]
    named = sorted(job for _, job in jobs if not job.startswith("__"))
    found = [(owner, job) for owner, job in jobs if job == name or (not name and job in named)]
    if len(found) == 1:
        narrowed = {part: selection.get(part) for part in ("assets", "checks")}
        ops = selection.get("ops") or None
        return without_none(repository=found[0][0], job=found[0][1], ops=ops, **narrowed)
    if not name:
        raise refuse("job-needed", jobs=named) if named else refuse("no-jobs")
    if found:
        raise refuse("repository-needed", name=name, repositories=[owner for owner, _ in found])
    raise refuse("unknown-job", [name], named, name=name)


def find_assets(selection: Json) -> Json:
    refusals: list[Refusal] = []
    for name, loaded in repositories.items():
        graph = loaded.definition.asset_graph
        try:
            return {"repository": name, "job": IMPLICIT_JOB, **resolve(graph, selection)}
        except Refusal as refusal:
            refusals.append(refusal)
    raise refusals[0]


def resolve(graph: Any, selection: Json) -> Json:
    if selection["kind"] == "checks":
        for check in selection["checks"]:
            if parse_check(check) not in graph.asset_check_keys:
                name, known = check["name"], [key.name for key in graph.asset_check_keys]
                raise refuse("unknown-check", [name], known, asset=check["asset"], check=name)
        return {"assets": [], "checks": [check_json(parse_check(c)) for c in selection["checks"]]}

    if not graph.get_all_asset_keys():
        raise refuse("no-assets")
    keys: set[Any] = set()
    if selection["kind"] == "query":
        for clause in selection["query"].split(","):
            keys |= resolve_clause(graph, clause.strip())
    else:
        for text in selection["keys"]:
            if not graph.has(parse_key(text)):
                known = key_texts(graph.get_all_asset_keys())
                raise refuse("unknown-asset", [text], known, asset=text)
            keys.add(parse_key(text))
    # Dagster takes an empty selection to mean every asset.
    if not any(graph.get(key).is_executable for key in keys):
        raise (
            refuse("external-assets", assets=key_texts(keys)) if keys else refuse("empty-selection")
        )
    assets = key_texts(key for key in keys if graph.get(key).is_executable)
    return without_none(assets=assets, checks=selection.get("checks"))


def resolve_clause(graph: Any, clause: str) -> set[Any]:
    try:
        with warnings.catch_warnings():
            # Dagster's parser trips Dagster's own warning about a beta parameter.
            warnings.simplefilter("ignore")
            selection: Any = dg.AssetSelection.from_string(clause)
    except Exception:
        raise refuse("unreadable-selection", clause=clause) from None
    with contextlib.suppress(dg.DagsterInvalidSubsetError):
        if keys := set(selection.resolve(graph)):
            return keys
    choices = [key_text(key) for key in graph.get_all_asset_keys()]
    choices += [f"group:{group}" for group in graph.all_group_names]
    raise refuse("unmatched-selection", [bare_name(clause)], choices, clause=clause)


def bare_name(clause: str) -> str:
    """Without the marks for upstream and downstream."""
    return re.sub(r'^(\d*\++|\*)?(key:)?|(\++\d*|\*)$|"', "", clause)
