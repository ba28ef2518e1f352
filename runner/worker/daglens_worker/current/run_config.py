"""Reads run config as Dagster's command line does."""

from __future__ import annotations

from typing import Any

import dagster as dg
from dagster._utils.merger import deep_merge_dicts

from daglens_worker.channel import Json
from daglens_worker.shared.config import read_files


def read_config(job: Any, target: Json, files: list[str], given: Json) -> Json:
    config: Any = deep_merge_dicts(read_files(dg.config_from_files, files) if files else {}, given)
    return config or partition_config(job, target)


def partition_config(job: Any, target: Json) -> Json:
    key = target.get("partition", {}).get("key")
    if key is None or job.partitioned_config is None:
        return {}
    return job.partitioned_config.get_run_config_for_partition_key(key)
