"""Prints what the runs of a Dagster 0.11 instance did, for each folder on standard input."""

import json
import sys

from dagster import DagsterInstance

OUTCOMES = {"STEP_SUCCESS": "succeeded", "STEP_FAILURE": "failed", "STEP_SKIPPED": "skipped"}


def describe_materialization(data):
    report = data.materialization
    fields = {entry.label: list(entry.entry_data) for entry in report.metadata_entries}
    return {
        "key": "/".join(report.asset_key.path),
        "partition": report.partition,
        "metadata": {label: each[0] if len(each) == 1 else each for label, each in fields.items()},
        "parents": sorted("/".join(parent.asset_key.path) for parent in data.asset_lineage),
    }


def describe_run(instance, run):
    events = [entry.dagster_event for entry in instance.all_logs(run.run_id) if entry.dagster_event]
    reports = [e.event_specific_data for e in events if e.is_step_materialization]
    made = map(describe_materialization, reports)
    ends = [event for event in events if event.event_type_value in OUTCOMES]
    return {
        "status": run.status.value,
        "steps": {event.step_key: OUTCOMES[event.event_type_value] for event in ends},
        "materializations": sorted(
            made, key=lambda m: (m["key"], m["partition"] or "", json.dumps(m, sort_keys=True))
        ),
    }


for home in sys.stdin:
    with DagsterInstance.from_config(home.strip()) as instance:
        runs = reversed(instance.get_runs())
        print(json.dumps([describe_run(instance, run) for run in runs]), flush=True)
