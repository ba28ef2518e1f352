"""Dagster's metadata values, in the shape of `common/model/metadata.ts`."""

from __future__ import annotations

from typing import Any

import dagster as dg

from daglens_worker.channel import Json
from daglens_worker.shared.metadata import json_text, number, path, text

MAX_TABLE_ROWS = 1_000
TEXT_KINDS: dict[type, str] = {dg.MarkdownMetadataValue: "markdown", dg.UrlMetadataValue: "url"}


def describe_metadata(metadata: dict[str, Any]) -> Json:
    return {label: describe_value(value) for label, value in metadata.items()}


def describe_value(entry: Any) -> Json:
    kind, value = entry.__class__, entry.value
    if value is None:
        return text("text", "None")
    if kind is dg.BoolMetadataValue:
        return {"kind": "bool", "value": value}
    if kind is dg.TimestampMetadataValue:
        return {"kind": "timestamp", "value": value * 1000}
    if kind in (dg.FloatMetadataValue, dg.IntMetadataValue):
        return number(value)
    if kind in (dg.PathMetadataValue, dg.NotebookMetadataValue):
        return path(value)
    if kind is dg.JsonMetadataValue:
        return json_text(value)
    if kind is dg.TableMetadataValue:
        columns = [(column.name, column.type) for column in entry.schema.columns]
        rows = [[record.data.get(name) for name, _ in columns] for record in entry.records]
        return table(columns, rows)
    if kind is dg.TableSchemaMetadataValue:
        rows = [[column.name, column.type, column.description] for column in value.columns]
        return table([(name, "string") for name in ("column", "type", "description")], rows)
    return text(TEXT_KINDS.get(kind, "text"), str(value))


def table(columns: list[tuple[str, str]], rows: list[list[Any]]) -> Json:
    cells = [[None if cell is None else str(cell) for cell in row] for row in rows[:MAX_TABLE_ROWS]]
    described = [{"name": name, "type": kind} for name, kind in columns]
    return {"kind": "table", "value": {"columns": described, "rows": cells}}
