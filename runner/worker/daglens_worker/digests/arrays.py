"""Digests the arrays and tables of numpy, pandas, Arrow and Polars, from their memory."""

from __future__ import annotations

import sys
from typing import Any, Callable, List

from daglens_worker.digests.hasher import Hasher, Unprovable, kind_of

# Adds the Python objects that an array holds.
AddItems = Callable[[List[Any]], None]
Adder = Callable[[Hasher, Any, AddItems], None]

OBJECTS_PER_COLUMN = 100
MASKED_ARRAYS = ("IntegerArray", "FloatingArray", "BooleanArray")


def adder_for(value: object) -> Adder | None:
    package, name = kind_of(value)
    if package == "numpy" and (name == "ndarray" or isinstance(value, module("numpy").generic)):
        return add_numpy
    if package == "pandas" and name in ("DataFrame", "Series"):
        return add_pandas
    if package == "polars" and name in ("DataFrame", "Series"):
        return add_polars
    if package == "pyarrow" and name in ("Table", "RecordBatch"):
        return add_arrow_table
    return add_arrow_column if package == "pyarrow" and name.endswith("Array") else None


def module(name: str) -> Any:
    """One that the user has imported, since a value of its class exists."""
    return sys.modules[name]


def add_numpy(hasher: Hasher, array: Any, add_items: AddItems) -> None:
    hasher.add_text(array.dtype, array.shape)
    hasher.make_room(array.nbytes)
    if not array.dtype.hasobject:
        flat = module("numpy").ascontiguousarray(array).reshape(-1)
        hasher.add(flat.view("u1") if array.nbytes else b"")
    else:
        add_items(array.ravel().tolist())


def add_pandas(hasher: Hasher, data: Any, add_items: AddItems) -> None:
    hasher.spend(OBJECTS_PER_COLUMN * (data.shape[1] if data.ndim == 2 else 1))
    hasher.make_room(data.size)
    add_items([dict(data.attrs), getattr(data.flags, "allows_duplicate_labels", None)])
    for axis in data.axes:
        add_index(hasher, axis, add_items)
    if data.ndim == 1:
        add_items([data.name])
    for _, column in data.items() if data.ndim == 2 else [(None, data)]:
        add_pandas_array(hasher, column, add_items)


def add_index(hasher: Hasher, index: Any, add_items: AddItems) -> None:
    _, kind = kind_of(index)
    hasher.add_text(kind, getattr(index, "freqstr", None))
    add_items(list(index.names))
    if kind == "RangeIndex":
        hasher.add_text(index.start, index.stop, index.step)
    elif kind == "MultiIndex":
        for level, codes in zip(index.levels, index.codes):
            add_index(hasher, level, add_items)
            add_numpy(hasher, codes, add_items)
    else:
        add_pandas_array(hasher, index, add_items)


def add_pandas_array(hasher: Hasher, holder: Any, add_items: AddItems) -> None:
    """`holder` is a series or an index."""
    numpy, dtype = module("numpy"), holder.dtype
    if isinstance(dtype, numpy.dtype):
        return add_numpy(hasher, numpy.asarray(holder), add_items)
    array = holder.array
    package, kind = kind_of(array)
    hasher.add_text(kind, str(dtype), getattr(dtype, "na_value", None))
    hasher.make_room(array.nbytes)
    if package != "pandas":
        raise Unprovable
    if kind == "Categorical":
        hasher.add_text(array.ordered)
        add_index(hasher, array.categories, add_items)
        parts = [array.codes]
    elif kind in ("DatetimeArray", "PeriodArray"):
        parts = [array.asi8]
    elif kind in MASKED_ARRAYS:
        parts = [array.isna(), array.to_numpy(dtype.numpy_dtype, na_value=0)]
    elif kind == "IntervalArray":
        add_index(hasher, array.left, add_items)
        return add_index(hasher, array.right, add_items)
    elif kind.startswith("Arrow"):
        return add_arrow_column(hasher, array.__arrow_array__(), add_items)
    elif kind.startswith("StringArray"):
        parts = [array.to_numpy(object, na_value=None)]
    else:
        raise Unprovable
    for part in parts:
        add_numpy(hasher, part, add_items)
    return None


def add_arrow_table(hasher: Hasher, table: Any, add_items: AddItems) -> None:
    hasher.spend(OBJECTS_PER_COLUMN * table.num_columns)
    hasher.make_room(table.nbytes)
    hasher.add_text(table.num_rows)
    hasher.add(table.schema.serialize())
    for column in table.columns:
        add_arrow_column(hasher, column, add_items)


def add_arrow_column(hasher: Hasher, column: Any, _: AddItems) -> None:
    """Equal columns may be cut into other chunks, or be slices of other arrays."""
    arrow = module("pyarrow")
    hasher.make_room(column.nbytes)
    hasher.add_text(str(column.type), len(column))
    if len(column) == 0:
        return
    whole = arrow.concat_arrays(getattr(column, "chunks", [column]))
    batch, sink = arrow.record_batch([whole], ["values"]), arrow.BufferOutputStream()
    with arrow.ipc.new_stream(sink, batch.schema) as stream:
        stream.write_batch(batch)
    hasher.add(sink.getvalue())


def add_polars(hasher: Hasher, data: Any, _: AddItems) -> None:
    polars = module("polars")
    frame = data.to_frame() if hasattr(data, "to_frame") else data
    hasher.spend(OBJECTS_PER_COLUMN * frame.width)
    hasher.make_room(frame.estimated_size())
    # A column of objects holds addresses.
    if any("Object" in str(dtype) for dtype in frame.dtypes):
        raise Unprovable
    hasher.add_text(frame.schema, frame.height)
    # The newer layout of strings depends on how a column came to be.
    levels = getattr(polars, "CompatLevel", None)
    layout = {"compat_level": levels.oldest()} if levels else {}
    for column in frame.get_columns():
        # So do the spare bits of a mask, and what lies under a null.
        parts = [column.is_null(), column.drop_nulls()] if column.null_count() else [column]
        for part in parts:
            whole = part.cast(polars.UInt8) if part.dtype == polars.Boolean else part
            hasher.add(whole.rechunk().to_frame().write_ipc_stream(None, **layout).getbuffer())
