"""Picks the way to copy a value. Libraries are told by its class, so none has to be imported."""

from __future__ import annotations

import importlib
import pprint
from typing import Any, Collection, Mapping, Sequence, cast

from daglens_worker.channel import Json
from daglens_worker.tables import arrays, csv_writer, engines, objects, pandas_frames
from daglens_worker.tables.destinations import Destination

# Printing is slow, and nobody reads the difference of longer texts.
MAX_PRINTED_CELLS = 100_000
MAX_TEXT_LENGTH = 5_000_000


def write(value: Any, to: Destination) -> Json:
    libraries = {kind.__module__.partition(".")[0].lstrip("_") for kind in type(value).__mro__}
    if "pandas" in libraries and hasattr(value, "iloc"):
        return pandas_frames.write(value, to)
    if libraries & {"pandas", "polars"} and hasattr(value.__class__, "to_frame"):
        return write(value.to_frame() if "polars" in libraries else value.to_frame(False), to)
    if "polars" in libraries and hasattr(value, "lazy"):
        return engines.write_polars(value, to)
    if "duckdb" in libraries and hasattr(value, "project"):
        return engines.write_relation(value, to)
    if "pyarrow" in libraries and (table := arrow_table(value, to)) is not None:
        return importlib.import_module("daglens_worker.tables.arrow_writer").write_table(table, to)
    if "numpy" in libraries and getattr(value, "ndim", 0):
        return write_array(value, to)
    return write_plain(value, to)


def arrow_table(value: Any, to: Destination) -> Any:
    pa: Any = importlib.import_module("pyarrow")
    if isinstance(value, (pa.Array, pa.ChunkedArray)):
        return pa.table({"value": value})
    if hasattr(value, "count_rows"):
        to.admit(value.count_rows(), len(value.schema))
        return value.to_table()
    if hasattr(value, "read_all"):
        return value.read_all()
    return value if hasattr(value, "num_rows") else None


def write_array(array: Any, to: Destination) -> Json:
    to.admit(array.size, len(array.dtype.names or "1"))
    if array.dtype.names:
        named = [(name, array[name]) for name in array.dtype.names]
    elif array.ndim == 1:
        named = [("value", array)]
    else:
        # A matrix stays two-dimensional when it is sliced.
        plain = array.A if hasattr(array, "A") else array
        named = [(str(position), plain[:, position]) for position in range(array.shape[1])]
    described = [{"name": name, "type": str(column.dtype)} for name, column in named]
    columns = [arrays.typed_array(column) for _, column in named]
    return csv_writer.write(described, columns, len(array), to)


def write_plain(value: Any, to: Destination) -> Json:
    items = items_of(value, to)
    fields = [objects.fields_of(item) for item in items]
    records = [as_record(item) if it is None else it for item, it in zip(items, fields)]
    names = list(dict.fromkeys(name for record in records for name in record))
    to.admit(len(records), len(names))
    columns = [[record.get(name) for record in records] for name in names]
    described = [
        {"name": str(name), "type": objects.type_names(column)}
        for name, column in zip(names, columns)
    ]
    written = csv_writer.write(described, list(map(objects.typed, columns)), len(records), to)
    if len(records) * len(names) <= MAX_PRINTED_CELLS:
        write_text(value, to)
    is_records = isinstance(value, (list, tuple)) and None not in fields
    return {**written, "isPlain": not is_records}


def items_of(value: Any, to: Destination) -> Sequence[Any]:
    fields = objects.fields_of(value)
    if fields is not None:
        return [{"key": key, "value": item} for key, item in fields.items()]
    if not isinstance(value, (list, tuple, range, set, frozenset)):
        return [value]
    items = cast("Collection[Any]", value)
    to.admit(len(items), 1)
    return sorted(items, key=repr) if isinstance(value, (set, frozenset)) else list(items)


def as_record(item: Any) -> Mapping[Any, Any]:
    if isinstance(item, (list, tuple)):
        return dict(enumerate(cast("Sequence[Any]", item)))
    return {"value": item}


class Printer(pprint.PrettyPrinter):
    def format(self, object: Any, *rest: Any, **named: Any) -> tuple[str, bool, bool]:
        # numpy rounds what it prints, however little that is.
        text = objects.abridged_text(object, most_listed=0)
        return (text, False, False) if text else super().format(object, *rest, **named)


def write_text(value: object, to: Destination) -> None:
    if objects.has_no_text(value):
        text = f"{type(value).__name__}\n{Printer().pformat(vars(value))}"
    elif isinstance(value, (set, frozenset)):
        text = "{" + ",\n ".join(map(repr, items_of(value, to))) + "}"
    else:
        text = value if isinstance(value, str) else Printer().pformat(value)
    if len(text) <= MAX_TEXT_LENGTH:
        with open(to.file("value.txt"), "wb") as file:
            file.write(text.encode("utf-8", "backslashreplace"))
