"""Digests a value by its exact types and order. Only what is listed here has a digest."""

from __future__ import annotations

import dataclasses
import enum
import itertools
import marshal
import sys
from typing import Any, Collection

from daglens_worker.digests import arrays
from daglens_worker.digests.hasher import Budget, Hasher, Unprovable, kind_of
from daglens_worker.user_code import is_standard

ATOMS = frozenset({type(None), bool, int, float, complex, str, bytes})
# The format that writes equal values alike, whichever of them are one object.
MARSHAL_VERSION = 2
ATOMS_PER_OBJECT = 16
MAX_TEXTS = 1_000

TOLD_BY_REPR = {
    ("builtins", "range"),
    ("datetime", "date"),
    ("datetime", "timedelta"),
    ("datetime", "timezone"),
    ("decimal", "Decimal"),
    ("fractions", "Fraction"),
    ("uuid", "UUID"),
    ("pandas", "NAType"),
    ("pandas", "NaTType"),
    ("dateutil", "tzutc"),
}
MAPPINGS = {("builtins", "dict"), ("collections", "OrderedDict"), ("collections", "Counter")}
EMPTY_VALUES = (None, list, dict, set, int, float, str)


class ValueHasher(Hasher):
    def __init__(self, budget: Budget) -> None:
        super().__init__(budget)
        # Outside of any array or table: some of the strings, and how many values there are.
        self.texts: list[str] = []
        self.plain_values = 0
        self.has_array = False
        self._is_noting = True
        self._classes: dict[type, tuple[list[str], bytes]] = {}

    @property
    def has_records(self) -> bool:
        return bool(self._classes)

    def add_value(self, value: Any) -> None:
        self.spend(2)
        if type(value) in ATOMS:
            return self._add_items([value])
        kind = kind_of(value)
        self.add_text(kind)
        if type(value) in (list, tuple):
            self._add_items(value)
        elif kind in MAPPINGS or is_plain_defaultdict(value):
            self.spend(len(value) // ATOMS_PER_OBJECT)
            self.add_text(getattr(value, "default_factory", None))
            self._add_unnoted(list(value))
            self._add_items(list(value.values()))
        elif type(value) in (set, frozenset):
            self._add_set(value)
        elif type(value) is bytearray:
            self.add(value)
        elif kind in TOLD_BY_REPR:
            self.add_text(value)
        elif kind in {("datetime", "datetime"), ("datetime", "time"), ("pandas", "Timestamp")}:
            self.add_text(value.isoformat(), value.fold, getattr(value, "unit", None))
            self.add_text(zone_of(value.tzinfo))
        elif kind == ("pandas", "Timedelta"):
            self.add_value(value.to_timedelta64())
        elif adder := arrays.adder_for(value):
            self.has_array = True
            adder(self, value, self._add_unnoted)
        else:
            self._add_record(value, value.__class__)
        return None

    def _add_items(self, items: Collection[Any]) -> None:
        self.spend(len(items) // ATOMS_PER_OBJECT)
        kinds = set(map(type, items))
        if not kinds <= ATOMS:
            self.add_text(len(items))
            for item in items:
                self.add_value(item)
            return
        if str in kinds or bytes in kinds:
            self.make_room(sum(map(sys.getsizeof, items)))
        self.add(marshal.dumps(items, MARSHAL_VERSION))  # pyright: ignore[reportArgumentType]
        if self._is_noting:
            self.plain_values += len(items)
            if str in kinds and (room := MAX_TEXTS - len(self.texts)):
                self.texts += itertools.islice((it for it in items if type(it) is str), room)

    def _add_unnoted(self, items: list[Any]) -> None:
        was_noting, self._is_noting = self._is_noting, False
        self._add_items(items)
        self._is_noting = was_noting

    def _add_set(self, members: Collection[Any]) -> None:
        """A set's order follows from the process's hash seed."""
        self.make_room(len(members) * 32)
        digests: list[bytes] = []
        for member in members:
            outer = self.begin_part()
            self.add_value(member)
            digests.append(self.end_part(outer))
        self.add(b"".join(sorted(digests)))

    def _add_record(self, value: Any, kind: Any) -> None:
        if kind not in self._classes:
            self._classes[kind] = describe_class(kind)
        fields, description = self._classes[kind]
        self.add(description)
        if enum.Enum in kind.__mro__:
            return self._add_unnoted([value.name, value.value])
        self._add_items([getattr(value, name) for name in fields])
        state: dict[str, Any] = getattr(value, "__dict__", {})
        return self.add_value({name: it for name, it in state.items() if name not in fields})


def is_plain_defaultdict(value: Any) -> bool:
    return kind_of(value) == ("collections", "defaultdict") and (
        value.default_factory in EMPTY_VALUES
    )


def zone_of(zone: Any) -> object:
    kind = kind_of(zone)
    if zone is None or kind in TOLD_BY_REPR or kind[0] == "pytz":
        return zone
    if kind == ("zoneinfo", "ZoneInfo") and zone.key:
        return zone.key
    raise Unprovable


def describe_class(kind: Any) -> tuple[list[str], bytes]:
    """A reader may call a method that was edited, so only a class of nothing but fields will do."""
    bases: tuple[Any, ...] = kind.__mro__
    is_dataclass = hasattr(kind, "__dataclass_fields__")
    if enum.Enum in bases:
        names = list(kind.__members__)
        shape: object = [member.value for member in kind.__members__.values()]
    elif is_dataclass:
        names = [field.name for field in dataclasses.fields(kind)]
        shape = kind.__dataclass_params__
    elif tuple in bases and hasattr(kind, "_fields"):
        names, shape = list(kind._fields), None
    else:
        raise Unprovable
    for base in bases:
        if base.__module__ in ("enum", "typing", "abc") or base is object:
            continue
        attributes: dict[str, Any] = base.__dict__
        if base.__module__ == "builtins":
            if is_dataclass:
                raise Unprovable
        elif not all(name in names or is_generated(name, it) for name, it in attributes.items()):
            raise Unprovable
    ancestry = [(base.__module__, base.__qualname__) for base in bases]
    return names, ascii((ancestry, names, shape)).encode()


def is_generated(name: str, attribute: Any) -> bool:
    code = getattr(getattr(attribute, "__func__", attribute), "__code__", None)
    if code is None:
        return name in ("_fields", "_field_defaults", "_field_types") or name[0] == name[-1] == "_"
    # What these two did is in the fields already.
    return is_standard(code.co_filename) or name in ("__post_init__", "__annotate_func__")
