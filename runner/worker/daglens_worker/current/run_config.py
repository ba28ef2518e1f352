"""Reads run config as Dagster's command line does, and reports what Dagster finds wrong with it."""

from __future__ import annotations

import json
from typing import Any

import dagster as dg
import yaml
from dagster._utils.merger import deep_merge_dicts

from daglens_worker.channel import Json
from daglens_worker.errors import refuse


def read_config(job: Any, target: Json, files: list[str], given: Json) -> Json:
    config: Any = deep_merge_dicts(read_files(files) if files else {}, given)
    return config or partition_config(job, target)


def partition_config(job: Any, target: Json) -> Json:
    key = target.get("partition", {}).get("key")
    if key is None or job.partitioned_config is None:
        return {}
    return job.partitioned_config.get_run_config_for_partition_key(key)


def read_files(files: list[str]) -> Any:
    try:
        return dg.config_from_files(files)
    except Exception as error:
        cause = error.__cause__ if isinstance(error.__cause__, yaml.YAMLError) else error
        raise refuse(f"The run config cannot be read. {cause}") from None


def describe_config_errors(error: Any) -> list[Json]:
    return [
        {
            "path": [str(name) for name in problem.stack.levels],
            "message": problem.message,
            "missing": problem.reason.name.startswith("MISSING_REQUIRED"),
        }
        for problem in error.errors
    ]


def plain_json(value: Any) -> Any:
    """For display only: JSON has no infinity, and only text for keys."""
    return json.loads(json.dumps(value, default=str), parse_constant=str)
