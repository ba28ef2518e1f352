"""Types a numpy array as one column, with no Python object made for each number."""

from __future__ import annotations

import importlib
from typing import Any

from daglens_worker.tables.objects import Typed, typed, without_numpy

NUMBERS = {"b": "BOOLEAN", "i": "BIGINT", "u": "UBIGINT", "f": "DOUBLE"}


def typed_array(array: Any, zone: str | None = None) -> Typed:
    """With a `zone`, its times are in UTC."""
    kind = array.dtype.kind
    if array.ndim == 1 and kind in NUMBERS:
        return Typed("FLOAT" if array.dtype == "float32" else NUMBERS[kind], array)
    unit = array.dtype.name.rstrip("]").partition("[")[2]
    if array.ndim > 1 or kind not in "mM" or unit not in ("D", "h", "m", "s", "ms", "us", "ns"):
        return typed(without_numpy(array))
    is_date = kind == "M" and unit == "D"
    if unit in "Dhm" and not is_date:
        array, unit = array.astype(f"{kind}8[s]"), "s"
    values = array.astype("int64" if kind == "m" else str).astype(object)
    values[importlib.import_module("numpy").isnat(array)] = None
    if kind == "m":
        return Typed("BIGINT", values, {"unit": unit})
    stored = ("TIMESTAMPTZ" if zone else "TIMESTAMP") + ("_NS" if unit == "ns" else "")
    return Typed("DATE" if is_date else stored, values, {"zone": zone} if zone else {})
