"""Reads what any tool recorded in the instance, in the shape of `python/contract/partitions.ts`."""

from __future__ import annotations

import contextlib
import json
from typing import Any, Iterable

import dagster as dg
import sqlalchemy
from dagster._core.storage.event_log.schema import AssetKeyTable
from dagster._serdes import deserialize_value

from daglens_worker.channel import Json, without_none
from daglens_worker.current import event_log
from daglens_worker.current.instance import instance
from daglens_worker.current.reports import describe_report
from daglens_worker.shared.clerk import RUN_STATES, describe_ended_step
from daglens_worker.shared.keys import check_json, key_text
from daglens_worker.shared.patches import lasting_connections

# By name, since the first has moved between versions of Dagster.
UNREADABLE = ("DeserializationError", "JSONDecodeError")
PLANS = ("ASSET_MATERIALIZATION_PLANNED", "ASSET_CHECK_EVALUATION_PLANNED")
REPORTS = ("ASSET_MATERIALIZATION", "ASSET_OBSERVATION", "ASSET_CHECK_EVALUATION")
RUN_ENDINGS = ("PIPELINE_SUCCESS", "PIPELINE_FAILURE", "PIPELINE_CANCELED")
STEP_EVENTS = ("STEP_START", "STEP_SUCCESS", "STEP_FAILURE")


def instance_news(cursor: str | None = None) -> Json:
    page = event_log.Page((*REPORTS, *RUN_ENDINGS), cursor)
    entries = [entry for entry in page.entries.values() if entry]
    return {
        "cursor": page.cursor,
        "more": page.is_full,
        "reports": reports_of(entry for entry in entries if kind_of(entry) in REPORTS),
        "endedRuns": [entry.run_id for entry in entries if kind_of(entry) in RUN_ENDINGS],
        "unreadable": [id for id, entry in page.entries.items() if entry is None],
        "wipes": wipes(),
    }


def wipes() -> list[Json]:
    """Dagster's own list of assets leaves out the wiped ones."""
    columns = AssetKeyTable.c
    query = sqlalchemy.select(columns.asset_key, columns.asset_details)
    with instance().event_log_storage.index_connection() as connection:
        rows = connection.execute(query.where(columns.asset_details.isnot(None))).fetchall()
    details: list[Any] = [(json.loads(key), deserialize_value(text)) for key, text in rows]
    return [
        {"asset": key_text(dg.AssetKey(path)), "at": detail.last_wipe_timestamp * 1000}
        for path, detail in details
        if detail.last_wipe_timestamp
    ]


def ended_run(run: str) -> Json | None:
    try:
        found = instance().get_run_by_id(run)
    except Exception as error:
        if type(error).__name__ not in UNREADABLE:
            raise
        found = None
    if found is None:
        return None
    entries = event_log.entries_of_run(run, (*STEP_EVENTS, *REPORTS, *RUN_ENDINGS, *PLANS))
    lasting_connections.close_connections(run)

    def of_kind(*kinds: str) -> list[Any]:
        return [entry for entry in entries if kind_of(entry) in kinds]

    state = RUN_STATES.get(found.status.value, "failed")
    planned = of_kind("ASSET_MATERIALIZATION_PLANNED")
    built = {place_of(entry) for entry in of_kind("ASSET_MATERIALIZATION")}
    unbuilt: dict[str, set[str]] = {}
    for entry in planned:
        if place_of(entry) not in built:
            unbuilt.setdefault(node_of(entry.step_key), set()).add(place_of(entry)[0])
    checked = {check_of(entry) for entry in of_kind("ASSET_CHECK_EVALUATION")}
    unchecked: dict[str, list[Json]] = {}
    for entry in of_kind("ASSET_CHECK_EVALUATION_PLANNED"):
        if check_of(entry) not in checked:
            unchecked.setdefault(node_of(entry.step_key), []).append(check_json(check_of(entry)))
    partitioned = [(asset, key) for asset, key in map(place_of, planned) if key is not None]
    named = [found.tags["dagster/partition"]] if "dagster/partition" in found.tags else []
    last_events = {entry.step_key: entry for entry in of_kind(*STEP_EVENTS)}
    return without_none(
        job=found.job_name,
        partitionSet=found.tags.get("dagster/partition_set"),
        whole=not (found.op_selection or found.asset_selection),
        state=state,
        at=entries[-1].timestamp * 1000 if entries else 0,
        partitions=named or sorted({partition for _, partition in partitioned}),
        partitionedAssets=sorted({asset for asset, _ in partitioned}),
        steps=[
            describe_ended_step(
                entry, unbuilt.get(node_of(step), set()), unchecked.get(node_of(step), [])
            )
            for step, entry in last_events.items()
            if kind_of(entry) == "STEP_SUCCESS" or state == "failed"
        ],
        checks=reports_of(of_kind("ASSET_CHECK_EVALUATION")),
    )


def reports_of(entries: Iterable[Any]) -> list[Json]:
    """A report of a shape that this Dagster does not know must not hold up the rest."""
    reports: list[Json] = []
    for entry in entries:
        with contextlib.suppress(AttributeError, TypeError):
            reports.append(report_of(entry))
    return reports


def report_of(entry: Any) -> Json:
    report: Any = describe_report(entry.dagster_event)
    check = {n: report.pop(n) for n in ("name", "passed", "severity", "description") if n in report}
    origin = {"run": entry.run_id, "step": entry.step_key or "", "at": entry.timestamp * 1000}
    return without_none(**report, **origin, check=check or None)


def check_of(entry: Any) -> Any:
    data = entry.dagster_event.event_specific_data
    return dg.AssetCheckKey(data.asset_key, data.check_name)


def kind_of(entry: Any) -> str:
    return entry.dagster_event.event_type_value


def place_of(entry: Any) -> tuple[str, str | None]:
    return key_text(entry.dagster_event.asset_key), entry.dagster_event.partition


def node_of(step: str | None) -> str:
    """All the ops of a graph answer for the assets that it builds."""
    return (step or "").partition(".")[0]


CALLS = {"instanceNews": instance_news, "endedRun": ended_run}
