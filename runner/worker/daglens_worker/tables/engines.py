"""Copies the tables of Polars and DuckDB, which write Parquet themselves."""

from __future__ import annotations

import importlib
import re
from typing import Any

from daglens_worker.channel import Json
from daglens_worker.tables.destinations import ROWS_IN_GROUP, Destination, stored_names
from daglens_worker.tables.objects import MAX_DIGITS, text_of

# Parquet has no such types, and DuckDB would write the integers as floats.
INEXACT_IN_PARQUET = re.compile(r"\b(U?HUGEINT|VARINT|BIGNUM|UNION|BIT|INTERVAL|VARIANT)\b")


def write_polars(frame: Any, to: Destination) -> Json:
    pl: Any = importlib.import_module("polars")
    if hasattr(frame, "collect"):
        frame = frame.head(to.most_rows(frame.head(0).collect().width) + 1).collect()
    to.admit(*frame.shape)
    described: list[Json] = []
    columns: list[Any] = []
    for name, column in zip(stored_names(frame.width), frame.get_columns()):
        kind = column.dtype
        head = {"name": column.name, "type": str(kind)}
        if kind == pl.Duration:
            head["unit"], column = kind.time_unit, column.to_physical()
        elif kind == pl.Datetime and kind.time_zone:
            head["zone"] = kind.time_zone
        elif kind in (pl.Object, pl.Null) or "Int128" in str(kind):
            texts = [None if it is None else text_of(it) for it in column.to_list()]
            column = pl.Series(texts, dtype=pl.Utf8)
        described.append(head)
        columns.append(column.alias(name))
    with open(to.file("table.parquet"), "wb") as file:
        pl.DataFrame(columns).write_parquet(
            file, compression="snappy", statistics=False, row_group_size=ROWS_IN_GROUP
        )
    return {"columns": described}


def write_relation(relation: Any, to: Destination) -> Json:
    names, types = relation.columns, [str(kind) for kind in relation.types]
    counted = relation.limit(to.most_rows(len(names)) + 1).aggregate("count(*)")
    to.admit(counted.fetchall()[0][0], len(names))
    path = to.file("table.parquet")

    def write(wide_integer: str) -> None:
        casts = [cast_of(kind, wide_integer) for kind in types]
        parts = [f"#{n + 1}{casts[n]} as {name}" for n, name in enumerate(stored_names(len(names)))]
        relation.project(", ".join(parts)).write_parquet(path)

    try:
        write(f"DECIMAL({MAX_DIGITS},0)")
    except importlib.import_module("duckdb").ConversionException:
        write("VARCHAR")
    return {"columns": [{"name": name, "type": kind} for name, kind in zip(names, types)]}


def cast_of(kind: str, wide_integer: str) -> str:
    if kind in ("HUGEINT", "UHUGEINT"):
        return f"::{wide_integer}"
    return "::VARCHAR" if INEXACT_IN_PARQUET.search(kind) else ""
