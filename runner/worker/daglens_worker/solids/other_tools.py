"""Reads what any tool recorded in the instance, in the shape of `python/contract/partitions.ts`."""

from __future__ import annotations

from datetime import datetime
from typing import Any

from dagster import DagsterEventType, PipelineRunStatus
from dagster.core.storage.pipeline_run import PipelineRunsFilter

from daglens_worker.channel import Json, without_none
from daglens_worker.shared.clerk import RUN_STATES, describe_ended_step
from daglens_worker.shared.patches import lasting_connections
from daglens_worker.solids.instance import instance
from daglens_worker.solids.reports import describe_report

PAGE = 50
ENDINGS = [PipelineRunStatus.SUCCESS, PipelineRunStatus.FAILURE, PipelineRunStatus.CANCELED]
STEP_EVENTS = ("STEP_START", "STEP_SUCCESS", "STEP_FAILURE")


def instance_news(cursor: str | None = None) -> Json:
    """Events have no order across runs here, so the cursor is the time when the last run ended."""
    after = datetime.fromisoformat(cursor) if cursor else None
    wanted = PipelineRunsFilter(statuses=ENDINGS, updated_after=after)
    records = instance().get_run_records(wanted, PAGE, "update_timestamp", ascending=True)
    runs = [record.pipeline_run.run_id for record in records]
    entries = (entry for run in runs for entry in read(run, DagsterEventType.ASSET_MATERIALIZATION))
    return {
        "cursor": records[-1].update_timestamp.isoformat() if records else cursor or "",
        "more": len(records) == PAGE,
        "reports": [
            {
                **(describe_report(entry.dagster_event) or {}),
                "run": entry.run_id,
                "step": entry.step_key or "",
                "at": entry.timestamp * 1000,
            }
            for entry in entries
        ],
        "endedRuns": runs,
        "wipes": [],
    }


def ended_run(run: str) -> Json | None:
    found = instance().get_run_by_id(run)
    if found is None:
        return None
    entries = [entry for entry in read(run) if entry.dagster_event]
    last = {e.step_key: e for e in entries if e.dagster_event.event_type_value in STEP_EVENTS}
    state = RUN_STATES.get(found.status.value, "failed")
    return without_none(
        job=found.pipeline_name,
        partitionSet=found.tags.get("dagster/partition_set"),
        whole=not found.solids_to_execute,
        state=state,
        at=entries[-1].timestamp * 1000 if entries else 0,
        partitions=[found.tags["dagster/partition"]] if "dagster/partition" in found.tags else [],
        partitionedAssets=[],
        steps=[
            describe_ended_step(entry, set(), [])
            for entry in last.values()
            if entry.dagster_event.is_step_success or state == "failed"
        ],
        checks=[],
    )


def read(run: str, kind: Any = None) -> list[Any]:
    entries = instance().all_logs(run, of_type=kind)
    lasting_connections.close_connections(run)
    return entries


CALLS = {"instanceNews": instance_news, "endedRun": ended_run}
