"""Turns what the user chose into a target: a pipeline, its mode, solids and partition."""

from __future__ import annotations

import functools
import re
from typing import Any, FrozenSet, Iterator, NoReturn

import dagster as dg
from dagster.core.errors import DagsterInvalidSubsetError
from dagster.core.selector import parse_solid_selection

from daglens_worker.channel import Json, without_none
from daglens_worker.errors import refuse
from daglens_worker.shared.keys import key_text, parse_key
from daglens_worker.shared.loaded import repositories
from daglens_worker.solids.definitions import pipeline_of_one_solid, pipelines
from daglens_worker.solids.instance import instance
from daglens_worker.solids.partitions import candidate_sets, choose_partition, only_set
from daglens_worker.solids.reports import declared_assets

# Stands for the repository of a solid that runs alone.
NO_REPOSITORY = ""


def select(selection: Json, partition: Json | None = None) -> Json:
    selection = as_pipeline(selection)
    target = find_pipeline(selection)
    pipeline = whole_pipeline(target["repository"], target["job"])
    ops, mode, tags = selection.get("ops") or None, selection.get("mode"), {}

    if name := selection.get("preset"):
        preset = preset_named(pipeline, name)
        if mode not in (None, preset.mode):
            raise refuse("preset-has-other-mode", name=name, own=preset.mode, mode=str(mode))
        if ops and preset.solid_selection not in (None, ops):
            raise refuse("preset-has-selection", name=name)
        ops, mode, tags = ops or preset.solid_selection, preset.mode, preset.tags
        target["preset"] = name
        # A preset has its own config, so it takes only a partition that is asked for by name.
        partition = None if partition == {"kind": "latest"} else partition

    if chosen := choose_partition(candidate_sets(target, selection), partition):
        owner, one = chosen
        ops, mode = ops or owner.solid_selection, mode or owner.mode
        tags = {**tags, **owner.tags_for_partition(one)}
        target.update(partitionSet=owner.name, partition={"kind": "key", "key": one.name})

    target.update(
        without_none(ops=ops, mode=valid_mode(pipeline, mode), assets=selection.get("assets"))
    )
    pipeline_of(target)
    return {**target, "tags": tags}


def prepare_job(selection: Json) -> None:
    """A pipeline is small enough to describe for each run."""


def partition_keys(selection: Json) -> list[str]:
    selection = as_pipeline(selection)
    sets = candidate_sets(find_pipeline(selection), selection)
    return only_set(sets).get_partition_names() if sets else []


def refuse_preview(
    destination: Json,
    partition: str | None = None,
    run: str | None = None,
    path: str | None = None,
    since: float | None = None,
) -> NoReturn:
    raise refuse("preview-unsupported", version=dg.__version__, asset=destination["asset"])


def refuse_makers(selection: Json) -> NoReturn:
    raise refuse("outdated-unsupported", version=dg.__version__)


def pipeline_of(target: Json) -> Any:
    """With only the selected solids."""
    return subset(target["repository"], target["job"], tuple(target.get("ops") or ()))


@functools.lru_cache(maxsize=None)
def subset(repository: str, name: str, clauses: tuple[str, ...]) -> Any:
    pipeline = whole_pipeline(repository, name)
    if not clauses:
        return pipeline
    try:
        names = parse_solid_selection(pipeline, list(clauses))
        return pipeline.get_pipeline_subset_def(in_order_of(pipeline, names))
    except DagsterInvalidSubsetError as error:
        given = (re.sub(r"[*+]", "", clause) for clause in clauses)
        known = (solid.name for solid in pipeline.solids)
        raise refuse(
            "invalid-subset", given, known, cause=f"{error} {error.__cause__ or ''}".strip()
        ) from None


def in_order_of(pipeline: Any, names: frozenset[str]) -> frozenset[str]:
    """Dagster builds a subset in the set's order, and fails if a collect comes before its map."""

    class UpstreamFirst(FrozenSet[str]):
        def __iter__(self) -> Iterator[str]:
            return (each.name for each in pipeline.solids_in_topological_order if each.name in self)

    return UpstreamFirst(names)


@functools.lru_cache(maxsize=None)
def whole_pipeline(repository: str, name: str) -> Any:
    if repository != NO_REPOSITORY:
        return repositories[repository].definition.get_pipeline(name)
    try:
        return pipeline_of_one_solid(name)
    except dg.DagsterInvalidDefinitionError as error:
        raise refuse("solid-cannot-run-alone", name=name, cause=str(error)) from None


def find_pipeline(selection: Json) -> Json:
    name, repository = selection.get("name"), selection.get("repository")
    if repository and repository not in repositories:
        raise refuse("unknown-repository", [repository], repositories, name=repository)
    known = [(owner, each.name) for owner, each in pipelines() if repository in (None, owner)]
    found = [(owner, each) for owner, each in known if name in (None, each)]
    names = sorted(each for _, each in known)
    if len(found) == 1:
        return {"repository": found[0][0], "job": found[0][1]}
    if not name:
        raise refuse("pipeline-needed", pipelines=names) if names else refuse("no-pipelines")
    if found:
        raise refuse("repository-needed", name=name, repositories=[owner for owner, _ in found])
    if whole_pipeline(NO_REPOSITORY, name):
        return {"repository": NO_REPOSITORY, "job": name}
    raise refuse("unknown-pipeline", [name], names, name=name)


def preset_named(pipeline: Any, name: str) -> Any:
    names = [preset.name for preset in pipeline.preset_defs]
    if name not in names:
        raise refuse("unknown-preset", [name], names, pipeline=pipeline.name, name=name)
    return pipeline.get_preset(name)


def mode_of(target: Json) -> str:
    """A backfill selects its pipeline before it has the partitions that bring a mode."""
    if "mode" not in target:
        raise refuse(
            "mode-needed", pipeline=target["job"], modes=pipeline_of(target).available_modes
        )
    return target["mode"]


def valid_mode(pipeline: Any, mode: str | None) -> str | None:
    modes = pipeline.available_modes
    if mode is not None and mode not in modes:
        raise refuse("unknown-mode", [mode], modes, pipeline=pipeline.name, name=mode)
    return modes[0] if len(modes) == 1 else mode


def as_pipeline(selection: Json) -> Json:
    """Assets are built by the solids that write them, with everything upstream of those."""
    if selection["kind"] == "job":
        return selection
    if selection["kind"] == "checks":
        raise refuse("checks-unsupported", version=dg.__version__)
    keys = selection.get("keys") or [key.strip() for key in selection["query"].split(",")]
    writers = [writer_of(key) for key in keys]
    names = sorted({writer["name"] for writer in writers})
    if len(names) > 1:
        raise refuse("several-pipelines", pipelines=" and ".join(names))
    ops = sorted({f"*{writer['solid']}" for writer in writers})
    return {**writers[0], "ops": ops, "assets": keys}


def writer_of(asset: str) -> Json:
    """As in the run that last wrote the asset, or else by the definitions."""
    event = last_materialization(asset)
    if run := event and instance().get_run_by_id(event.run_id):
        return without_none(
            name=run.pipeline_name,
            solid=event.dagster_event.solid_handle.path[0],
            mode=run.mode,
            partitionSet=run.tags.get("dagster/partition_set"),
        )
    for owner, pipeline in pipelines():
        for solid in pipeline.solids:
            if any(asset in declared_assets(d) for d in solid.definition.iterate_solid_defs()):
                return {"repository": owner, "name": pipeline.name, "solid": solid.name}
    known = map(key_text, instance().all_asset_keys())
    raise refuse("unknown-writer", [asset], known, asset=asset)


def last_materialization(asset: str, partition: str | None = None) -> Any:
    partitions = [partition] if partition else None
    found = instance().events_for_asset_key(parse_key(asset), partitions, limit=1)
    return found[0][1] if found else None
