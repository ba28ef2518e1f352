"""What solids say about assets, in the shape of `common/model/run-event.ts`."""

from __future__ import annotations

from typing import Any

from daglens_worker.channel import Json, without_none
from daglens_worker.shared.keys import key_text, key_texts
from daglens_worker.shared.metadata import json_text, number, path, text

TEXT_KINDS = {"MarkdownMetadataEntryData": "markdown", "UrlMetadataEntryData": "url"}


def describe_report(event: Any) -> Json | None:
    """Dagster has by now inferred the parents, and merged the IO manager's metadata."""
    if not event.is_step_materialization:
        return None
    data = event.event_specific_data
    report = data.materialization
    return without_none(
        type="materialized",
        asset=key_text(report.asset_key),
        partition=report.partition,
        metadata={
            entry.label: describe_value(entry.entry_data) for entry in report.metadata_entries
        },
        lineage={
            "job": event.pipeline_name,
            "op": str(event.solid_handle),
            "parents": key_texts({parent.asset_key for parent in data.asset_lineage}),
        },
    )


def describe_value(entry: Any) -> Json:
    kind, value = type(entry).__name__, entry[0]
    if kind == "JsonMetadataEntryData":
        return json_text(value)
    if kind == "PathMetadataEntryData":
        return path(value)
    if kind == "DagsterAssetMetadataEntryData":
        return text("text", key_text(value))
    if isinstance(value, (int, float)):
        return number(value)
    return text(TEXT_KINDS.get(kind, "text"), ".".join(map(str, entry)))


def declared_assets(solid: Any) -> list[str]:
    """The fixed keys on a solid's outputs. A function or an IO manager gives one only in a run."""
    functions = (output._asset_key_fn for output in solid.output_defs if output.is_asset)
    # Dagster wraps a fixed key in a function of its own.
    fixed = (f for f in functions if getattr(f, "__module__", "").startswith("dagster."))
    return [key_text(function(None)) for function in fixed]
