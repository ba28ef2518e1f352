"""The first rows of a value or a data file, as a `Table` of `common/model/metadata.ts`."""

from __future__ import annotations

import csv
import importlib
import importlib.util
import itertools
import json
import os
from typing import Any, Iterable, Mapping, cast

from daglens_worker.channel import Json
from daglens_worker.errors import refuse

MAX_CELL_LENGTH = 2_000
# A JSON document has to be read whole.
MAX_JSON_BYTES = 200_000_000


def preview_file(path: str, rows: int) -> Json:
    suffix = os.path.splitext(path)[1].lower()
    if suffix == ".parquet":
        return {"source": path, **tabulate(read_parquet(path, rows + 1), rows)}
    if suffix == ".json" and os.path.getsize(path) > MAX_JSON_BYTES:
        raise refuse("preview-too-large", path=path)
    with open(path, encoding="utf-8-sig", errors="replace", newline="") as file:
        if suffix == ".json":
            return {"source": path, **tabulate(json.load(file), rows)}
        if suffix in (".jsonl", ".ndjson"):
            return {"source": path, **tabulate(map(json.loads, filter(str.strip, file)), rows)}
        delimiter = max(",;\t|", key=file.readline().count)
        file.seek(0)
        lines = filter(None, csv.reader(file, delimiter=delimiter))
        names, *cells = list(itertools.islice(lines, rows + 2)) or [[]]
    columns = [
        (name, text_type(row[n] for row in cells if n < len(row))) for n, name in enumerate(names)
    ]
    padded = [[*row, *[None] * len(names)][: len(names)] for row in cells]
    return {"source": path, **table(columns, padded, rows)}


def read_parquet(path: str, rows: int) -> Any:
    if importlib.util.find_spec("duckdb"):
        return importlib.import_module("duckdb").read_parquet(path).limit(rows)
    if importlib.util.find_spec("polars"):
        return importlib.import_module("polars").read_parquet(path, n_rows=rows)
    if importlib.util.find_spec("pyarrow"):
        return importlib.import_module("pyarrow.dataset").dataset(path).head(rows)
    raise refuse("parquet-reader-missing")


def tabulate(value: Any, rows: int) -> Json:
    """Libraries are told by the value's class, so that none has to be imported."""
    library, kind = type(value).__module__.partition(".")[0].lstrip("_"), type(value).__name__
    if library in ("pandas", "polars") and kind in ("Series", "LazyFrame"):
        head = value.head(rows + 1)
        return tabulate(head.to_frame() if kind == "Series" else head.collect(), rows)
    if hasattr(value, "itertuples"):
        frame = value.head(rows + 1)
        frame = frame.reset_index() if any(frame.index.names) else frame
        cells = frame.astype(object).where(frame.notna(), None).itertuples(index=False)
        return table(zip(frame.columns, frame.dtypes), cells, rows)
    if library == "polars" and kind == "DataFrame":
        return table(value.schema.items(), value.head(rows + 1).rows(), rows)
    if library == "pyarrow" and hasattr(value, "schema"):
        cells = zip(*(column.to_pylist() for column in value.slice(0, rows + 1).columns))
        return table(zip(value.schema.names, value.schema.types), cells, rows)
    if library == "duckdb" and hasattr(value, "limit"):
        return table(zip(value.columns, value.types), value.limit(rows + 1).fetchall(), rows)
    if library == "numpy" and getattr(value, "ndim", 0):
        value = value[: rows + 1].tolist()

    records = [as_record(item) for item in itertools.islice(items_of(value), rows + 1)]
    names = list(dict.fromkeys(name for record in records for name in record))
    columns = [(name, value_type(record.get(name) for record in records)) for name in names]
    return table(columns, ([record.get(name) for name in names] for record in records), rows)


def items_of(value: Any) -> Iterable[Any]:
    if isinstance(value, Mapping):
        return ({"key": key, "value": item} for key, item in cast(Json, value).items())
    if isinstance(value, (list, tuple, set, frozenset, range, map)):
        return cast(Any, value)
    return [value]


def as_record(item: Any) -> Mapping[Any, Any]:
    if hasattr(item, "_asdict"):
        return item._asdict()
    if hasattr(item, "__dataclass_fields__") or hasattr(item, "model_dump"):
        return getattr(item, "__dict__", {"value": item})
    if isinstance(item, (list, tuple)):
        return dict(enumerate(cast("list[object]", item)))
    return cast(Json, item) if isinstance(item, Mapping) else {"value": item}


def value_type(values: Iterable[object]) -> str:
    return " | ".join(sorted({type(value).__name__ for value in values if value is not None}))


def text_type(cells: Iterable[str]) -> str:
    filled = list(filter(None, cells))
    for kind in (int, float):
        try:
            if [kind(cell) for cell in filled]:
                return kind.__name__
        except ValueError:
            continue
    return "str"


def table(columns: Iterable[tuple[Any, Any]], cells: Iterable[Iterable[Any]], rows: int) -> Json:
    texts = [[None if c is None else str(c)[:MAX_CELL_LENGTH] for c in row] for row in cells]
    described = [{"name": str(name), "type": str(kind)} for name, kind in columns]
    return {"table": {"columns": described, "rows": texts[:rows]}, "truncated": len(texts) > rows}
