"""Writes typed columns as CSV, which needs no library. Only a null is an empty, unquoted field."""

from __future__ import annotations

from typing import Any, Callable, Sequence

from daglens_worker.channel import Json
from daglens_worker.errors import refuse
from daglens_worker.tables.destinations import ROWS_IN_GROUP, Destination
from daglens_worker.tables.objects import Typed

# The limit is for the Parquet that this file is about to become.
TIMES_THE_PARQUET = 2
LONGEST_LINE = 30_000_000


def write(described: list[Json], columns: list[Typed], rows: int, to: Destination) -> Json:
    with open(to.file("table.csv"), "wb") as file:
        for start in range(0, rows, ROWS_IN_GROUP):
            parts = [fields(it.stored, it.values[start : start + ROWS_IN_GROUP]) for it in columns]
            # A leading field keeps a row that is one null from being a blank line.
            lines = [
                f"0,{','.join(row)}\n".encode(errors="backslashreplace") for row in zip(*parts)
            ]
            if max(map(len, lines), default=0) > LONGEST_LINE:
                limit = f"{LONGEST_LINE / 1e6:g} MB for one row"
                raise refuse("copy-too-large", asset=to.asset, limit=limit)
            file.writelines(lines)
            to.admit_size(file.tell() / TIMES_THE_PARQUET)
    return {
        "columns": [{**head, **column.notes} for head, column in zip(described, columns)],
        "csvTypes": [column.stored for column in columns],
    }


def fields(stored: str, values: Any) -> list[str]:
    plain: Sequence[Any] = values.tolist() if hasattr(values, "tolist") else values
    show: Callable[[Any], str] = str
    if stored == "VARCHAR":
        show = quoted
    elif stored.startswith("DECIMAL"):
        show = "{:f}".format
    return ["" if value is None else show(value) for value in plain]


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'
