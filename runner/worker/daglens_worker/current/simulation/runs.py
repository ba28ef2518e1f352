"""Writes to the scratch instance what a run would have left there. No step is executed."""

from __future__ import annotations

import sys
import uuid
from typing import Any

import dagster as dg
from dagster._core import events
from dagster._core.definitions import data_version
from dagster._core.storage.dagster_run import NOT_FINISHED_STATUSES
from dagster._time import get_current_timestamp

from daglens_worker.channel import Json, without_none
from daglens_worker.current.instance import instance
from daglens_worker.current.simulation.graphs import node_of
from daglens_worker.shared.keys import key_text, parse_check, parse_key

Kind = dg.DagsterEventType
JOB = "pretend"


def unfinished() -> dict[str, list[Json]]:
    """For each run in progress, what it has planned and not yet materialized."""
    found: dict[str, list[Json]] = {}
    for run in instance().get_run_ids(dg.RunsFilter(statuses=NOT_FINISHED_STATUSES)):
        left = cells_in(run, Kind.ASSET_MATERIALIZATION_PLANNED)
        left -= cells_in(run, Kind.ASSET_MATERIALIZATION)
        found[run] = [
            {"asset": asset, "partitions": [key] if key else []} for asset, key in sorted(left)
        ]
    return found


def cells_in(run: str, kind: Any) -> set[tuple[str, str]]:
    logged = (entry.dagster_event for entry in instance().all_logs(run, of_type=kind))
    return {(key_text(event.asset_key), event.partition or "") for event in logged}


def close(runs: list[str]) -> None:
    """They would be in progress for ever. A pretend run takes over what they had left to do."""
    for run in runs:
        instance().run_storage.handle_run_event(run, dg.DagsterEvent(Kind.RUN_CANCELED.value, JOB))


def record(
    built: list[Json], unbuilt: list[Json], checks: list[Json], tags: dict[str, str], supposed: bool
) -> None:
    run = str(uuid.uuid4())
    status = dg.DagsterRunStatus.FAILURE if unbuilt else dg.DagsterRunStatus.SUCCESS
    instance().run_storage.add_run(dg.DagsterRun(JOB, run, tags=tags, status=status))
    for node, partition in cells_of([*built, *unbuilt]):
        if node.is_materializable:
            plan = events.AssetMaterializationPlannedData(node.key, partition)
            store(run, Kind.ASSET_MATERIALIZATION_PLANNED, plan)
    for node, partition in cells_of(built):
        marks = {data_version.DATA_VERSION_TAG: version_of(node, partition, supposed)}
        if node.is_observable:
            seen = dg.AssetObservation(node.key, partition=partition, tags=marks)
            store(run, Kind.ASSET_OBSERVATION, events.AssetObservationData(seen))
        else:
            made = dg.AssetMaterialization(node.key, partition=partition, tags=marks)
            store(run, Kind.ASSET_MATERIALIZATION, events.StepMaterializationData(made))
    for check in checks:
        for node, partition in cells_of([check]):
            store("", Kind.ASSET_CHECK_EVALUATION, passing(node.key, partition))


def cells_of(work: list[Json]) -> list[tuple[Any, str | None]]:
    """A job may mix assets that have partitions with those that have none."""
    found: list[tuple[Any, str | None]] = []
    for each in work:
        if node := node_of(parse_check(each) if "name" in each else parse_key(each["asset"])):
            found += [
                (node, key) for key in (each["partitions"] if node.partitions_def else [None])
            ]
    return found


def version_of(node: Any, partition: str | None, supposed: bool) -> str:
    """A source changes only if that is supposed. Other versions follow Dagster's own rule."""
    if node.is_observable and not supposed and (known := latest_version(node.key, partition)):
        return known.value
    if supposed or node.is_observable or node.code_version is None:
        return str(uuid.uuid4())
    inputs = {
        key: latest_version(key, None) or data_version.DEFAULT_DATA_VERSION
        for key in node.parent_keys
    }
    return data_version.compute_logical_data_version(node.code_version, inputs).value


def latest_version(key: Any, partition: str | None) -> Any:
    latest = instance().get_latest_data_version_record(key, partition_key=partition)
    return latest and data_version.extract_data_version_from_entry(latest.event_log_entry)


def passing(check: Any, partition: str | None) -> Any:
    # Its module has moved between versions.
    module: Any = sys.modules[events.AssetCheckEvaluation.__module__]
    wanted = dg.AssetRecordsFilter(check.asset_key, asset_partitions=partition and [partition])
    target = None
    for latest in instance().fetch_materializations(wanted, limit=1).records:
        target = module.AssetCheckEvaluationTargetMaterializationData(
            storage_id=latest.storage_id, run_id=latest.run_id, timestamp=latest.timestamp
        )
    return module.AssetCheckEvaluation(
        asset_key=check.asset_key,
        check_name=check.name,
        passed=True,
        metadata={},
        target_materialization_data=target,
        **without_none(partition=partition),
    )


def store(run: str, kind: Any, data: Any) -> None:
    entry = dg.EventLogEntry(
        error_info=None,
        level="debug",
        user_message="",
        run_id=run,
        timestamp=get_current_timestamp(),
        dagster_event=dg.DagsterEvent(kind.value, JOB, event_specific_data=data),
    )
    instance().event_log_storage.store_event(entry)
