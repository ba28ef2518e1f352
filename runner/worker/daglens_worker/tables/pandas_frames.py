"""Copies a pandas frame: as Parquet where there is pyarrow, and else as CSV."""

from __future__ import annotations

import contextlib
import importlib
from typing import Any, cast

from daglens_worker.channel import Json
from daglens_worker.tables import csv_writer
from daglens_worker.tables.arrays import typed_array
from daglens_worker.tables.destinations import Destination
from daglens_worker.tables.objects import Typed, typed, zone_name


def write(value: Any, to: Destination) -> Json:
    frame = value.to_frame() if value.ndim == 1 else value
    to.admit(*frame.shape)
    index, data = index_of(frame.index), [(name_of(name), it) for name, it in frame.items()]
    # Unnamed integers are mostly what a filter or a sort left of the row numbers, and so not data.
    is_numbered = frame.index.names == [None] and frame.index.dtype.kind in "iu"
    has_labels = bool(index and data) and is_numbered and value.ndim == 2
    named: list[Any] = [*data, *index] if has_labels else [*index, *data]
    written = write_columns(named, len(frame), to)
    for column in written["columns"][: 0 if has_labels else len(index)]:
        column["isIndex"] = True
    return {**written, "hasLabels": has_labels}


def write_columns(named: list[tuple[str, Any]], rows: int, to: Destination) -> Json:
    described = [{"name": name, "type": str(column.dtype)} for name, column in named]
    columns = [without_categories(column) for _, column in named]
    try:
        arrow_writer = importlib.import_module("daglens_worker.tables.arrow_writer")
    except ImportError:
        return csv_writer.write(described, [for_csv(it) for it in columns], rows, to)
    return arrow_writer.write(described, [for_arrow(arrow_writer.pa, it) for it in columns], to)


def index_of(index: Any) -> list[tuple[str, Any]]:
    """Nothing for one that only counts the rows."""
    counting = importlib.import_module("pandas").RangeIndex(len(index))
    if index.names == [None] and index.equals(counting):
        return []
    unnamed = "index" if index.nlevels == 1 else "level_{}"
    return [
        (
            unnamed.format(n) if name is None else name_of(name),
            index.get_level_values(n).to_series(),
        )
        for n, name in enumerate(index.names)
    ]


def name_of(label: Any) -> str:
    parts = cast("tuple[Any, ...]", label) if isinstance(label, tuple) else [label]
    return " / ".join(str(part) for part in parts if part != "")


def without_categories(column: Any) -> Any:
    if column.dtype.name != "category":
        return column
    return column.astype(object if column.hasnans else column.dtype.categories.dtype)


def is_numpy(column: Any) -> bool:
    return type(column.dtype).__module__.startswith("numpy")


def for_arrow(pa: Any, column: Any) -> Any:
    if column.dtype != object and not column.dtype.name.startswith(("period", "interval")):
        # Arrow has no complex or sparse type.
        with contextlib.suppress(pa.ArrowException, TypeError, UnicodeError):
            is_float = is_numpy(column) and column.dtype.kind == "f"
            return pa.array(column, from_pandas=not is_float)
    return typed(objects_of(column))


def for_csv(column: Any) -> Typed:
    if zone := getattr(column.dtype, "tz", None):
        return typed_array(column.dt.tz_convert(None).to_numpy(), zone_name(zone))
    is_typed = is_numpy(column) and column.dtype != object
    return typed_array(column.to_numpy()) if is_typed else typed(objects_of(column))


def objects_of(column: Any) -> list[Any]:
    values = column.astype(object).to_numpy(copy=True)
    values[column.isna().to_numpy()] = None
    return values.tolist()
