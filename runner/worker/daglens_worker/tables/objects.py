"""Finds the one type that holds a column of Python objects exactly, or else makes text of them."""

from __future__ import annotations

import dataclasses
import datetime as dt
import hashlib
import json
import pickle
import re
from decimal import Decimal
from typing import Any, Mapping, NamedTuple, Sequence, cast

MAX_DIGITS = 38
# Enough for an embedding.
MAX_LISTED_ITEMS = 10_000
LARGEST_EXACT_FLOAT = 2**53
LOOKS_LIKE_ANOTHER_TYPE = re.compile(r"""[-\d\[{"]|b['"]|(True|False|nan|inf)$""")


class Typed(NamedTuple):
    """`stored` is DuckDB's name for the type. `notes` are further fields of the column."""

    stored: str
    values: Sequence[Any]
    notes: Mapping[str, str] = {}


def type_names(values: Sequence[Any]) -> str:
    return " | ".join(sorted({kind.__name__ for kind in kinds_of(values)})) or "None"


def kinds_of(values: Sequence[Any]) -> set[type]:
    return set(map(type, values)) - {type(None)}


def typed(values: Sequence[Any]) -> Typed:
    kinds = kinds_of(values)
    if any(kind.__module__ == "numpy" for kind in kinds):
        values = [it if getattr(it, "ndim", 0) else without_numpy(it) for it in values]
        kinds = kinds_of(values)
    if kinds <= {str}:
        return Typed("VARCHAR", values)
    present = [value for value in values if value is not None]
    if kinds == {bool}:
        return Typed("BOOLEAN", values)
    if kinds == {int} and min(present) >= -(2**63) and max(present) < 2**63:
        return Typed("BIGINT", values)
    if kinds == {float}:
        return Typed("DOUBLE", values)
    if kinds == {int, float} and all(
        abs(value) <= LARGEST_EXACT_FLOAT for value in present if type(value) is int
    ):
        return Typed("DOUBLE", [value if value is None else float(value) for value in values])
    if kinds <= {int, float, Decimal} and (exact := as_decimals(values)):
        return exact
    if kinds == {dt.date}:
        return Typed("DATE", values)
    if kinds == {dt.timedelta}:
        tick = dt.timedelta(microseconds=1)
        return typed([None if it is None else it // tick for it in values])._replace(
            notes={"unit": "us"}
        )
    if all(issubclass(kind, dt.datetime) for kind in kinds) and (times := as_times(values)):
        return times
    return Typed("VARCHAR", [None if value is None else text_of(value) for value in values])


def as_decimals(values: Sequence[Any]) -> Typed | None:
    numbers = [
        it if it is None else Decimal(repr(it) if type(it) is float else it) for it in values
    ]
    present = [number for number in numbers if number is not None]
    if not all(number.is_finite() for number in present):
        return None
    scale = max(0, max(-int(number.as_tuple().exponent) for number in present))
    if max(0, max(number.adjusted() + 1 for number in present)) + scale > MAX_DIGITS:
        return None
    return Typed(f"DECIMAL({MAX_DIGITS},{scale})", numbers)


def as_times(values: Sequence[Any]) -> Typed | None:
    present = [value for value in values if value is not None]
    zones = {value.tzinfo and zone_name(value.tzinfo) for value in present}
    if any(getattr(value, "nanosecond", 0) for value in present):
        return None
    if None in zones:
        return Typed("TIMESTAMP", values) if len(zones) == 1 else None
    in_utc = [value and value.astimezone(dt.timezone.utc) for value in values]
    return Typed("TIMESTAMPTZ", in_utc, {"zone": zones.pop()} if len(zones) == 1 else {})


def zone_name(zone: Any) -> str:
    """A name such as Europe/Rome, or an offset such as +02:00."""
    return re.sub(r"^UTC(?=[-+])", "", str(zone))


def without_numpy(value: Any) -> Any:
    if type(value).__module__ != "numpy" or not hasattr(value, "tolist"):
        return value
    # Times in nanoseconds would become plain integers.
    return (value.astype(str) if value.dtype.kind in "mM" else value).tolist()


def text_of(value: Any) -> str:
    """Unequal values get unequal texts, so the text "1" is quoted beside the number 1."""
    if isinstance(value, str):
        is_ambiguous = LOOKS_LIKE_ANOTHER_TYPE.match(value)
        return json.dumps(value, ensure_ascii=False) if is_ambiguous else str(value)
    try:
        plain = as_json(value)
    except RecursionError:
        return repr(value)
    return json.dumps(plain, ensure_ascii=False) if isinstance(plain, (list, dict)) else str(plain)


def as_json(given: Any) -> Any:
    """Keys and sets are sorted, since their order is no part of the value."""
    if abridged := abridged_text(given):
        return abridged
    value = without_numpy(given)
    if value is None or isinstance(value, (str, int, float)):
        return value
    fields = fields_of(value)
    if fields is not None:
        return dict(sorted((text_key(key), as_json(item)) for key, item in fields.items()))
    if isinstance(value, (list, tuple)):
        return [as_json(item) for item in cast("list[Any]", value)]
    if isinstance(value, (set, frozenset)):
        return sorted((as_json(item) for item in cast("set[Any]", value)), key=repr)
    if has_no_text(value):
        return {type(value).__name__: as_json(vars(value))}
    return str(value)


def abridged_text(value: Any, most_listed: int = MAX_LISTED_ITEMS) -> str | None:
    """For a table or a large array within a value. A digest stands for what is not printed."""
    library = type(value).__module__.partition(".")[0]
    if library not in ("pandas", "polars", "pyarrow", "numpy") or not getattr(value, "shape", None):
        return None
    if library == "numpy" and value.size <= most_listed:
        return None
    return f"{value!r} (content {hashlib.sha256(pickle.dumps(value, 4)).hexdigest()[:12]})"


def text_key(key: Any) -> str:
    return key if isinstance(key, str) else f"<{key!r}>"


def has_no_text(value: object) -> bool:
    """Such an object prints as its address, which differs on each load."""
    kind = type(value)
    is_default = kind.__repr__ is object.__repr__ and kind.__str__ is object.__str__
    return is_default and hasattr(value, "__dict__")


def fields_of(value: Any) -> Mapping[Any, Any] | None:
    """None for what is not a record."""
    if isinstance(value, Mapping):
        return cast("Mapping[Any, Any]", value)
    if isinstance(value, type):
        return None
    if hasattr(value, "_asdict"):
        return value._asdict()
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    return dict(value) if hasattr(value, "model_dump") else None
