"""Prints, as JSON, what the runs in DAGSTER_HOME did, in the shape that the cases record.

It serves one instance for each line of standard input, since importing Dagster is slow.
With --empty it then empties the instance, so that the next case can use it.
"""

import json
import shutil
import sys
from collections import Counter

import dagster as dg

OUTCOMES = {"STEP_SUCCESS": "succeeded", "STEP_FAILURE": "failed", "STEP_SKIPPED": "skipped"}
# Every other kind (paths, timestamps, links to runs) may differ between two correct runs.
STABLE_KINDS = ("Bool", "Float", "Int", "Json", "Markdown", "Null", "Text", "Url")
STABLE_METADATA = tuple(getattr(dg, f"{kind}MetadataValue") for kind in STABLE_KINDS)


def describe_report(report):
    metadata = {k: v.value for k, v in report.metadata.items() if isinstance(v, STABLE_METADATA)}
    key = report.asset_key.to_user_string()
    return {"key": key, "partition": report.partition, "metadata": dict(sorted(metadata.items()))}


def describe_check(check):
    return {
        "asset": check.asset_key.to_user_string(),
        "name": check.check_name,
        "passed": check.passed,
        "severity": check.severity.value,
    }


def describe_run(instance, run):
    outcomes, attempts = {}, Counter()
    reports = {"materializations": [], "observations": [], "checks": []}
    for entry in instance.all_logs(run.run_id):
        event = entry.dagster_event
        if event is None or event.step_key is None:
            continue
        kind, data = event.event_type_value, event.event_specific_data
        if kind in ("STEP_START", "STEP_RESTARTED"):
            attempts[event.step_key] += 1
            outcomes[event.step_key] = "unfinished"
        elif kind in OUTCOMES:
            outcomes[event.step_key] = OUTCOMES[kind]
        elif kind == "ASSET_MATERIALIZATION":
            reports["materializations"].append(describe_report(data.materialization))
        elif kind == "ASSET_OBSERVATION":
            reports["observations"].append(describe_report(data.asset_observation))
        elif kind == "ASSET_CHECK_EVALUATION":
            reports["checks"].append(describe_check(data))
    return {
        "status": run.status.value,
        "steps": {k: {"outcome": outcomes[k], "attempts": attempts[k]} for k in sorted(outcomes)},
        # Sorted, because steps that run side by side report in any order.
        **{name: sorted(found, key=json.dumps) for name, found in reports.items() if found},
    }


for home in sys.stdin:
    with dg.DagsterInstance.from_config(home.strip()) as instance:
        records = instance.get_run_records(ascending=True)
        runs = [describe_run(instance, r.dagster_run) for r in records]
        if "--empty" in sys.argv:
            instance.wipe()
            shutil.rmtree(instance.storage_directory(), ignore_errors=True)
    print(json.dumps(runs), flush=True)
