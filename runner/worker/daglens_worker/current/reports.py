"""What a step says about assets, in the shape of `common/model/run-event.ts`."""

from __future__ import annotations

from typing import Any

from daglens_worker.channel import Json, without_none
from daglens_worker.current.metadata import describe_metadata
from daglens_worker.current.patches import watched_outputs
from daglens_worker.shared.keys import key_text


def describe_report(event: Any) -> Json | None:
    """A materialization, an observation or a check result."""
    kind, data = event.event_type_value, event.event_specific_data
    if kind == "ASSET_MATERIALIZATION":
        report, fields = data.materialization, {"type": "materialized"}
        fields.update(watched_outputs.described.get(report.asset_key, {}))
    elif kind == "ASSET_OBSERVATION":
        report, fields = data.asset_observation, {"type": "observed"}
    elif kind == "ASSET_CHECK_EVALUATION":
        report = data
        fields = without_none(
            type="checked",
            name=data.check_name,
            passed=data.passed,
            severity="warning" if data.severity.value == "WARN" else "error",
            description=data.description,
        )
    else:
        return None
    return without_none(
        **fields,
        asset=key_text(report.asset_key),
        partition=getattr(report, "partition", None),
        metadata=describe_metadata(report.metadata),
    )
