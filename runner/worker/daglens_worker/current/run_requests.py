"""A tick's run requests, in the shape of `contract/automation.ts`."""

from __future__ import annotations

from typing import Any

import dagster as dg
from dagster._core.asset_graph_view.asset_graph_view import AssetGraphView, TemporalContext
from dagster._core.definitions.data_version import CachingStaleStatusResolver, StaleStatus
from dagster._core.storage import tags as tag_names
from dagster._time import get_current_datetime

from daglens_worker.channel import Json, without_none
from daglens_worker.current.instance import instance
from daglens_worker.current.partitions import call_with_instance
from daglens_worker.current.selection import IMPLICIT_JOB, find, job_of
from daglens_worker.shared.config import exact_json
from daglens_worker.shared.keys import check_json, key_text, key_texts


def describe_all(definitions: Any, targets: list[Any], requests: list[Any]) -> list[Json]:
    """`targets` are the jobs of the schedule or sensor."""
    described = (describe(definitions, targets, request) for request in requests)
    return [request for request in described if request]


def describe(definitions: Any, targets: list[Any], request: Any) -> Json | None:
    """None if it asks only for stale assets, and there are none."""
    shared = without_none(
        config=exact_json(request.run_config), tags=dict(request.tags), runKey=request.run_key
    )
    if request.asset_graph_subset is not None:
        cells = cells_of(request.asset_graph_subset)
        job = {"kind": "job", "repository": definitions.name, "name": IMPLICIT_JOB}
        selection = {**job, "assets": [cell["asset"] for cell in cells]}
        return {**shared, "selection": selection, "cells": cells} if cells else None

    target = next((each for each in targets if request.job_name in (None, each.job_name)), None)
    job = definitions.get_job(target.job_name if target else request.job_name or IMPLICIT_JOB)
    assets, checks = request.asset_selection, request.asset_check_keys
    if request.stale_assets_only:
        among = job.asset_layer.executable_asset_keys if assets is None else assets
        if not (assets := stale_among(definitions.asset_graph, among)):
            return None
    if not assets and not checks and job.name.startswith("__"):
        assets, checks = contents_of(definitions, job)
    selection = without_none(
        kind="job",
        repository=definitions.name,
        name=job.name,
        ops=target and target.op_selection and list(target.op_selection),
        assets=None if assets is None else key_texts(assets),
        checks=None if checks is None else [check_json(check) for check in sorted(checks)],
    )
    tagged = request.tags.get(tag_names.PARTITION_NAME_TAG) if job.partitions_def else None
    return without_none(**shared, selection=selection, partition=request.partition_key or tagged)


def check_config(requests: list[Json]) -> None:
    """A condition asks only once, so the daemon fails its tick rather than lose a run of assets."""
    for request in requests:
        selection = request["selection"]
        if selection["name"] == IMPLICIT_JOB and "cells" not in request:
            dg.validate_run_config(job_of(find(selection)))


def contents_of(definitions: Any, job: Any) -> tuple[Any, Any]:
    """What a job that Dagster made up runs. The checks are None if the assets imply them."""
    assets = job.asset_layer.executable_asset_keys
    checks = job.asset_layer.asset_graph.asset_check_keys
    implied = {key for key in definitions.asset_graph.asset_check_keys if key.asset_key in assets}
    return assets or None, None if checks == implied else checks


def cells_of(subset: Any) -> list[Json]:
    partitions: dict[str, list[str]] = {}
    # A cursor keeps dynamic partitions as ranges, which only the instance can spell out.
    for asset, partition in call_with_instance(lambda: list(subset.iterate_asset_partitions())):
        keys = partitions.setdefault(key_text(asset), [])
        keys += [] if partition is None else [partition]
    return [{"asset": asset, "partitions": partitions[asset]} for asset in sorted(partitions)]


def stale_among(graph: Any, assets: Any) -> list[Any]:
    now = TemporalContext(effective_dt=get_current_datetime(), last_event_id=None)
    view = AssetGraphView(temporal_context=now, instance=instance(), asset_graph=graph)
    resolver = CachingStaleStatusResolver(instance(), graph, view)
    return [key for key in assets if resolver.get_status(key) != StaleStatus.FRESH]
