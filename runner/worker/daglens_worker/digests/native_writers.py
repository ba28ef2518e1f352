"""Tells of what Polars, Arrow and DuckDB write. Python does not hear them open a file."""

from __future__ import annotations

import functools
import io
import re
from typing import Any

from daglens_worker.after_import import after_import

# By module: the class, if any, and a pattern of names. The second argument is the target.
WRITERS = {
    "polars": [("DataFrame", r"write_\w+"), ("LazyFrame", r"sink_\w+")],
    "pyarrow.csv": [("", "write_csv")],
    "pyarrow.dataset": [("", "write_dataset")],
    "pyarrow.feather": [("", "write_feather")],
    "pyarrow.ipc": [("RecordBatchFileWriter", "__init__"), ("RecordBatchStreamWriter", "__init__")],
    "pyarrow.orc": [("ORCWriter", "__init__")],
    "pyarrow.parquet": [("ParquetWriter", "__init__")],
    "duckdb": [("", "write_csv"), ("DuckDBPyRelation", "(write|to)_(csv|parquet)")],
}
TARGET_KEYWORDS = (
    *("file", "path", "target", "workbook", "table_name"),
    *("output_file", "base_dir", "dest", "sink", "where", "file_name", "filename"),
)
BUFFERS = ("BufferOutputStream", "MockOutputStream", "FixedSizeBufferWriter")


def patch_on_import() -> None:
    for module, writers in WRITERS.items():
        after_import(module, functools.partial(patch, writers))


def patch(writers: list[tuple[str, str]], module: Any) -> None:
    for class_name, pattern in writers:
        owner: Any = getattr(module, class_name, None) if class_name else module
        for name in filter(re.compile(pattern).fullmatch, dir(owner) if owner else ()):
            setattr(owner, name, announced(getattr(owner, name)))


def announced(stock: Any) -> Any:
    @functools.wraps(stock)
    def write(*args: Any, **kwargs: Any) -> Any:
        result = stock(*args, **kwargs)
        named = (kwargs[name] for name in TARGET_KEYWORDS if name in kwargs)
        target = args[1] if len(args) > 1 else next(named, None)
        # A file that Python opened was heard of then.
        if not (target is None or is_python_file(target) or type(target).__name__ in BUFFERS):
            heard().note_write(target)
        return result

    return write


def is_python_file(target: object) -> bool:
    """Arrow registers its own files as Python's."""
    return isinstance(target, io.IOBase) and not type(target).__module__.startswith("pyarrow")


def note_query(query: object) -> None:
    """For one that DuckDB is about to run. Its own database is watched already."""
    text = getattr(query, "query", query)
    if not isinstance(text, str):
        return
    for name in re.findall(r"(?i)\battach\b[\w\s]{0,40}'([^']*)'", text):
        heard().note_database(name)
    copies = re.search(r"(?i)\bcopy\b", text) and re.search(r"(?i)\bto\b", text)
    if copies or re.search(r"(?i)\bexport\s+database\b", text):
        heard().note_write(None)


def heard() -> Any:
    # Imported here, since this module loads as a worker starts.
    from daglens_worker.digests.effects import effects

    return effects
