"""Seeded pairs of an old and a new table, and what pandas says that the edit did."""

from __future__ import annotations

import datetime
import decimal
import json
import random
from typing import Any, Callable

import pandas as pd

Row = dict[str, Any]
NOON = datetime.datetime(2026, 3, 29, 12, tzinfo=datetime.timezone.utc)


def shuffled_dict(chance: random.Random) -> Row:
    fields: list[tuple[str, Any]] = [
        ("x", chance.randrange(2)),
        ("tags", ["a"] * chance.randrange(1, 3)),
    ]
    return dict(chance.sample(fields, 2))


# Few values each, so that equal rows and near misses are common.
DRAWS: dict[str, Callable[[random.Random], Any]] = {
    "count": lambda chance: chance.randrange(3),
    "big": lambda chance: 2**62 + chance.randrange(2),
    "ratio": lambda chance: chance.choice([0.0, -0.0, 0.1 + 0.2, 0.3, float("nan"), float("inf")]),
    'say "hi"; --': lambda chance: chance.choice(["", "a", "A", "a ", "null", "é"]),
    "Count": lambda chance: chance.random() < 0.5,
    "at": lambda chance: pd.Timestamp(NOON) + pd.Timedelta(nanoseconds=chance.randrange(2)),
    "day": lambda chance: datetime.date(2026, 1, chance.randrange(1, 3)),
    "price": lambda chance: decimal.Decimal(chance.choice(["1.5", "1.50", "10", "0.001"])),
    "list": lambda chance: chance.choice([[1], [1, 2], [2, 1], [1, None]]),
    "nested": shuffled_dict,
}


def frames(seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    chance = random.Random(seed)
    names = chance.sample(sorted(DRAWS), chance.randrange(2, 6))
    nullable = [name for name in names if name != "big" and chance.random() < 0.6]
    repeats = seed % 3 == 0

    def cell(name: str) -> Any:
        return None if name in nullable and chance.random() < 0.2 else DRAWS[name](chance)

    def row(number: int) -> Row:
        key = chance.choice([None, *range(4)]) if repeats else number
        return {"id": key, **{name: cell(name) for name in names}}

    old = [row(number) for number in range(chance.randrange(10, 40))]
    new = [dict(each) for each in old if chance.random() < 0.85]
    for each in chance.sample(new, len(new) // 3):
        name = chance.choice(names)
        each[name] = cell(name)
    new += [row(100 + number) for number in range(chance.randrange(5))]
    new += chance.sample(new, 2 if repeats else 0)
    chance.shuffle(new)

    before, after = pd.DataFrame(old), pd.DataFrame(new)
    if chance.random() < 0.3:
        after = after.drop(columns=names[0]).assign(extra=1)
    if "at" in after:
        after["at"] = after["at"].dt.tz_convert("Asia/Kolkata")
    if "count" in after and chance.random() < 0.5:
        after["count"] = after["count"].astype(float)
    return before, after[chance.sample(list(after.columns), len(after.columns))]


def hashable(value: Any) -> Any:
    return json.dumps(value, sort_keys=True) if isinstance(value, (list, dict)) else value


def expected(seed: int) -> Row:
    before, after = (side.map(hashable) for side in frames(seed))
    shared = [name for name in before.columns if name in after.columns]

    def unmatched(old: pd.DataFrame, new: pd.DataFrame, on: list[str]) -> list[pd.DataFrame]:
        """A merge takes nulls for equal. Numbering the repeats makes it one to one."""
        numbered = [
            side[shared].assign(turn=side.groupby(on, dropna=False).cumcount())
            for side in (old, new)
        ]
        merged = numbered[0][[*on, "turn"]].merge(
            numbered[1][[*on, "turn"]], how="outer", on=[*on, "turn"], indicator=True
        )
        return [merged[merged["_merge"] == side] for side in ("left_only", "right_only")]

    gone, come = unmatched(before, after, shared)
    removed, added = unmatched(gone, come, ["id"])
    sizes = {"before": len(before), "after": len(after)}
    return {
        "whole": {**sizes, "added": len(come), "removed": len(gone), "changed": 0},
        "byId": {
            **sizes,
            "added": len(added),
            "removed": len(removed),
            "changed": len(gone) - len(removed),
        },
        "added": [name for name in after.columns if name not in shared],
        "removed": [name for name in before.columns if name not in shared],
        "profiles": {
            name: [[int(side[name].isna().sum()), side[name].nunique()] for side in (before, after)]
            for name in shared
        },
    }
