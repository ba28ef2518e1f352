"""Reads run config as Dagster's command line does."""

from __future__ import annotations

from typing import Any

import dagster as dg
from dagster._utils.merger import deep_merge_dicts

from daglens_worker.channel import Json
from daglens_worker.remote.passwords import without_broker_passwords
from daglens_worker.shared.config import exact_json, read_files


def read_config(job: Any, target: Json, files: list[str], given: Json) -> Json:
    return merge(files, given) or partition_config(job, target)


def as_recorded(files: list[str], config: Json | None = None) -> Json:
    return exact_json(without_broker_passwords(merge(files, config or {})))


def merge(files: list[str], given: Json) -> Any:
    return deep_merge_dicts(read_files(dg.config_from_files, files) if files else {}, given)


def partition_config(job: Any, target: Json) -> Json:
    """A range gets the config of its first key, as from Dagster's backfill daemon."""
    partition: Json = target.get("partition", {})
    key = partition.get("key", partition.get("from"))
    if key is None or job.partitioned_config is None:
        return {}
    return job.partitioned_config.get_run_config_for_partition_key(key)
