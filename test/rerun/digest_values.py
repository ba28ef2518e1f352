"""Prints the digests of values, for `digests.test.ts`. Its argument is the worker's folder."""

import collections
import dataclasses
import datetime as dt
import enum
import json
import sys
from decimal import Decimal
from pathlib import Path
from typing import Any, NamedTuple

from zoneinfo import ZoneInfo

sys.path.insert(0, sys.argv[1])

from daglens_worker.digests.hasher import Budget, Unprovable
from daglens_worker.digests.values import ValueHasher


@dataclasses.dataclass
class Order:
    size: float = 1


@dataclasses.dataclass(frozen=True)
class Refund:
    size: float


@dataclasses.dataclass
class Priced(Order):
    def price(self) -> float:
        return self.size * 2


@dataclasses.dataclass
class Rated(Order):
    RATE = 2


class Pair(NamedTuple):
    left: int
    right: int


class Colour(enum.Enum):
    RED = 1
    BLUE = 2


class Rows(list[int]):
    pass


def digest(source: str, names: dict[str, Any]) -> str | None:
    hasher, value = ValueHasher(Budget(bytes=1 << 20, objects=10_000)), eval(source, names)
    try:
        hasher.add_value(value)
    except Unprovable:
        return None
    return hasher.result()


def main() -> None:
    libraries = {"np": "numpy", "pd": "pandas", "pl": "polars", "pa": "pyarrow"}
    names: dict[str, Any] = {
        **globals(),
        **{"collections": collections, "dt": dt, "Decimal": Decimal},
        **{"Path": Path, "ZoneInfo": ZoneInfo},
        **{alias: __import__(name) for alias, name in libraries.items() if sys.argv[3:]},
    }
    print(json.dumps({source: digest(source, names) for source in json.loads(sys.argv[2])}))


main()
