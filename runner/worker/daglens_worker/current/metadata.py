"""Dagster's metadata values, in the shape of `common/model/metadata.ts`."""

from __future__ import annotations

import json
import math
import os
from typing import Any

import dagster as dg

from daglens_worker.channel import Json

# Room for an embedded plot. Dagster's instance keeps the whole value.
MAX_TEXT_LENGTH = 1_000_000
MAX_TABLE_ROWS = 1_000
MAX_EXACT_INTEGER = 2**53
TEXT_KINDS: dict[type, str] = {dg.MarkdownMetadataValue: "markdown", dg.UrlMetadataValue: "url"}


def describe_metadata(metadata: dict[str, Any]) -> Json:
    return {label: describe_value(value) for label, value in metadata.items()}


def describe_value(entry: Any) -> Json:
    kind, value = type(entry), entry.value
    if value is None:
        return text("text", "None")
    if kind is dg.BoolMetadataValue:
        return {"kind": "bool", "value": value}
    if kind is dg.TimestampMetadataValue:
        return {"kind": "timestamp", "value": value * 1000}
    if (kind is dg.FloatMetadataValue and math.isfinite(value)) or (
        kind is dg.IntMetadataValue and abs(value) <= MAX_EXACT_INTEGER
    ):
        return {"kind": "number", "value": value}
    if kind in (dg.PathMetadataValue, dg.NotebookMetadataValue):
        return text("path", value if "://" in value else os.path.abspath(value))
    if kind is dg.JsonMetadataValue:
        return text("json", json.dumps(value, indent=2, ensure_ascii=False, default=str))
    if kind is dg.TableMetadataValue:
        columns = [(column.name, column.type) for column in entry.schema.columns]
        rows = [[record.data.get(name) for name, _ in columns] for record in entry.records]
        return table(columns, rows)
    if kind is dg.TableSchemaMetadataValue:
        rows = [[column.name, column.type, column.description] for column in value.columns]
        return table([(name, "string") for name in ("column", "type", "description")], rows)
    return text(TEXT_KINDS.get(kind, "text"), str(value))


def text(kind: str, value: str) -> Json:
    return {"kind": kind, "value": value[:MAX_TEXT_LENGTH]}


def table(columns: list[tuple[str, str]], rows: list[list[Any]]) -> Json:
    cells = [[None if cell is None else str(cell) for cell in row] for row in rows[:MAX_TABLE_ROWS]]
    described = [{"name": name, "type": kind} for name, kind in columns]
    return {"kind": "table", "value": {"columns": described, "rows": cells}}
