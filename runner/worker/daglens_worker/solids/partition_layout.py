"""Describes the partition sets, in the shape of `python/contract/partitions.ts`."""

from __future__ import annotations

import hashlib
import json
from typing import Any, NoReturn

from daglens_worker.channel import Json
from daglens_worker.errors import refuse
from daglens_worker.shared.loaded import repositories
from daglens_worker.solids.partitions import describe_partitioning


def layout() -> Json:
    sets = all_sets()
    return {
        # The user's own function lists the keys, so only a worker with the code can.
        "sets": {
            name: {**(describe_partitioning([each]) or {}), "recipe": name, "portable": False}
            for name, each in sets.items()
        },
        "assets": [],
        "bundles": [],
        "jobs": [
            {"name": each.pipeline_name, "set": name, "partitionSet": name}
            for name, each in sorted(sets.items())
        ],
    }


def keys_of_set(recipe: str, stamp: str | None = None, most: int | None = None) -> Json | None:
    keys = all_sets()[recipe].get_partition_names()
    current = hashlib.sha256(json.dumps(keys).encode()).hexdigest()
    return None if current == stamp else {"stamp": current, "keys": keys}


def all_sets() -> dict[str, Any]:
    loaded = (repository.definition for repository in repositories.values())
    return {each.name: each for repository in loaded for each in repository.partition_set_defs}


def select_assets(selection: Json) -> NoReturn:
    raise refuse("partitions-need-pipeline")


def keys_in_range(selection: Json, first: str, last: str) -> NoReturn:
    raise refuse("pipeline-range")


CALLS = {
    "partitionLayout": layout,
    "keysOfSet": keys_of_set,
    "selectAssets": select_assets,
    "keysInRange": keys_in_range,
}
