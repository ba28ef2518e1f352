"""Writes Arrow columns as Parquet, in types that DuckDB reads back exactly."""

from __future__ import annotations

import importlib
import os
from typing import Any, Mapping

from daglens_worker.channel import Json
from daglens_worker.tables.destinations import ROWS_IN_GROUP, Destination, stored_names
from daglens_worker.tables.objects import MAX_DIGITS, Typed, typed

pa: Any = importlib.import_module("pyarrow")
pq: Any = importlib.import_module("pyarrow.parquet")


def write_table(table: Any, to: Destination) -> Json:
    to.admit(table.num_rows, table.num_columns)
    described = [{"name": field.name, "type": str(field.type)} for field in table.schema]
    return write(described, table.columns, to)


def write(described: list[Json], columns: list[Any], to: Destination) -> Json:
    """Each column is an Arrow array, or `Typed`."""
    ready = [storable(column) for column in columns]
    table = pa.table([array for array, _ in ready], names=stored_names(len(ready)))
    path = to.file("table.parquet")
    # Trying a dictionary on numbers takes longer than writing them.
    texts = [field.name for field in table.schema if not pa.types.is_primitive(field.type)]
    with open(path, "wb") as file, pq.ParquetWriter(
        file, table.schema, use_dictionary=texts, write_statistics=False
    ) as writer:
        for start in range(0, table.num_rows, ROWS_IN_GROUP):
            writer.write_table(table.slice(start, ROWS_IN_GROUP))
            to.admit_size(os.path.getsize(path))
    return {"columns": [{**head, **notes} for head, (_, notes) in zip(described, ready)]}


def storable(column: Any) -> tuple[Any, Mapping[str, str]]:
    if isinstance(column, Typed):
        return array_of(column), column.notes
    kind = column.type
    if pa.types.is_dictionary(kind):
        return storable(column.cast(kind.value_type))
    if pa.types.is_duration(kind):
        return column.cast(pa.int64()), {"unit": kind.unit}
    if pa.types.is_timestamp(kind) and kind.tz:
        return column, {"zone": kind.tz}
    if pa.types.is_float16(kind):
        return column.cast(pa.float32()), {}
    return (column, {}) if is_exact(kind) else storable(typed(column.to_pylist()))


def is_exact(kind: Any) -> bool:
    types = pa.types
    if types.is_decimal(kind):
        return kind.precision <= MAX_DIGITS and kind.scale >= 0
    if types.is_struct(kind):
        names = {field.name.lower() for field in kind if field.name}
        if not names or len(names) < kind.num_fields:
            return False
    if types.is_union(kind) or types.is_null(kind) or types.is_interval(kind):
        return False
    if isinstance(kind, pa.BaseExtensionType) or str(kind).startswith("run_end"):
        return False
    return all(is_exact(kind.field(position).type) for position in range(kind.num_fields))


def array_of(column: Typed) -> Any:
    name, _, scale = column.stored.rstrip(")").partition(",")
    kinds = {
        "VARCHAR": pa.large_string(),
        "BOOLEAN": pa.bool_(),
        "BIGINT": pa.int64(),
        "DOUBLE": pa.float64(),
        "DATE": pa.date32(),
        "TIMESTAMP": pa.timestamp("us"),
        "TIMESTAMPTZ": pa.timestamp("us", "UTC"),
    }
    try:
        return pa.array(
            column.values, pa.decimal128(MAX_DIGITS, int(scale)) if scale else kinds[name]
        )
    except UnicodeError:
        # Half of a surrogate pair, as in a file's name that was not UTF-8.
        return pa.array(
            [it and it.encode("utf-8", "backslashreplace").decode() for it in column.values]
        )
