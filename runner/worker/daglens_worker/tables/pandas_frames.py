"""Copies a pandas frame: as Parquet where there is pyarrow, and else as CSV."""

from __future__ import annotations

import contextlib
import importlib
from typing import Any

from daglens_worker.channel import Json
from daglens_worker.tables import csv_writer
from daglens_worker.tables.destinations import Destination
from daglens_worker.tables.objects import Typed, typed, zone_name

NUMBERS = {"b": "BOOLEAN", "i": "BIGINT", "u": "UBIGINT", "f": "DOUBLE"}


def write(frame: Any, to: Destination) -> Json:
    to.admit(*frame.shape)
    named = [*index_of(frame), *((name_of(label), column) for label, column in frame.items())]
    described = [{"name": name, "type": str(column.dtype)} for name, column in named]
    columns = [without_categories(column) for _, column in named]
    try:
        arrow_writer = importlib.import_module("daglens_worker.tables.arrow_writer")
    except ImportError:
        return csv_writer.write(described, [for_csv(it) for it in columns], len(frame), to)
    return arrow_writer.write(described, [for_arrow(arrow_writer.pa, it) for it in columns], to)


def index_of(frame: Any) -> list[tuple[str, Any]]:
    """Unnamed integers only count the rows, or did so before a filter or a sort."""
    index = frame.index
    if index.names == [None] and (index.dtype.kind in "iu" or len(index) == 0):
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
    parts: Any = label if isinstance(label, tuple) else [label]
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
    kind = column.dtype.kind
    if is_numpy(column) and kind in NUMBERS:
        return Typed("FLOAT" if column.dtype == "float32" else NUMBERS[kind], column.to_numpy())
    if kind not in "mM":
        return typed(objects_of(column))
    zone = getattr(column.dtype, "tz", None)
    times = (column.dt.tz_convert(None) if zone else column).to_numpy()
    unit = times.dtype.name.rstrip("]").partition("[")[2]
    values = times.astype("int64" if kind == "m" else str).astype(object)
    values[column.isna().to_numpy()] = None
    if kind == "m":
        return Typed("BIGINT", values, {"unit": unit})
    stored = ("TIMESTAMPTZ" if zone else "TIMESTAMP") + ("_NS" if unit == "ns" else "")
    return Typed(stored, values, {"zone": zone_name(zone)} if zone else {})


def objects_of(column: Any) -> list[Any]:
    values = column.astype(object).to_numpy(copy=True)
    values[column.isna().to_numpy()] = None
    return values.tolist()
