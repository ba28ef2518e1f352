"""Partition keys and run tags. Dagster computes them; nothing here knows a calendar."""

from __future__ import annotations

import contextlib
import inspect
from typing import Any

import dagster as dg
from dagster._core.storage import tags
from dagster._time import get_current_datetime

from daglens_worker.channel import Json
from daglens_worker.current.instance import instance
from daglens_worker.errors import Refusal, refuse
from daglens_worker.shared.keys import key_text

# The first match wins, so subclasses come before their base.
KINDS: dict[type, str] = {
    dg.HourlyPartitionsDefinition: "hourly",
    dg.DailyPartitionsDefinition: "daily",
    dg.WeeklyPartitionsDefinition: "weekly",
    dg.MonthlyPartitionsDefinition: "monthly",
    dg.TimeWindowPartitionsDefinition: "time",
    dg.StaticPartitionsDefinition: "static",
    dg.DynamicPartitionsDefinition: "dynamic",
    dg.MultiPartitionsDefinition: "multi",
}


def describe_partitioning(partitions: Any) -> Json | None:
    if partitions is None:
        return None
    kind = next((kind for cls, kind in KINDS.items() if isinstance(partitions, cls)), "unknown")
    if kind == "multi":
        summary = " by ".join(dimension.name for dimension in partitions.partitions_defs)
    elif kind == "static":
        summary = f"{len(partitions.get_partition_keys())} static partitions"
    elif hasattr(partitions, "cron_schedule"):
        start = partitions.start.strftime(partitions.fmt)
        every = partitions.cron_schedule if kind == "time" else kind
        summary = f"{every} from {start} ({partitions.timezone})"
    else:
        summary = f"{kind} partitions"
    return {"kind": kind, "summary": summary}


def dynamic_names(partitions: Any) -> list[str | None]:
    """For each part of a key, the name under which the instance holds its values, if it does."""
    if isinstance(partitions, dg.MultiPartitionsDefinition):
        return [dynamic_names(each.partitions_def)[0] for each in partitions.partitions_defs]
    return [partitions.name if isinstance(partitions, dg.DynamicPartitionsDefinition) else None]


def all_keys(job: Any) -> list[str]:
    partitions = partitions_of(job)
    return keys_of(partitions) if partitions else []


def keys_of(partitions: Any) -> list[str]:
    return [str(key) for key in call_with_instance(partitions.get_partition_keys)]


def partitions_of(job: Any) -> Any:
    graph = job.asset_layer.asset_graph
    owners = {graph.get(key).partitions_def: key for key in job.asset_layer.executable_asset_keys}
    for check in graph.asset_check_keys:
        spec = graph.get_check_spec(check)
        owners.setdefault(getattr(spec, "partitions_def", None), check.asset_key)
    owners.pop(None, None)
    if len(owners) > 1:
        names = " and ".join(sorted(map(key_text, owners.values())))
        raise refuse("mixed-partitions", assets=names)
    # Any part of the job of all assets inherits its partitions, even if that part has none.
    inherited = None if job.name.startswith("__") else job.partitions_def
    return next(iter(owners), inherited)


def choose_partition(job: Any, choice: Json | None, required: bool) -> Json:
    """The target's `partition` and `tags`."""
    partitions = partitions_of(job)
    if partitions is None:
        if choice and choice["kind"] != "latest":
            raise refuse("not-partitioned")
        return {"tags": {}}
    if choice is None:
        if required:
            raise refuse("partition-needed", latest=latest_key(partitions))
        return {"tags": {}}
    if choice["kind"] == "range":
        return choose_range(job, partitions, choice)

    key = valid_key(partitions, choice["key"]) if "key" in choice else latest_key(partitions)
    if config := job.partitioned_config:
        run_tags = call_with_instance(config.get_tags_for_partition_key, key, job.name)
    else:
        run_tags = partitions.get_tags_for_partition_key(key)
    return {"partition": {"kind": "key", "key": key}, "tags": run_tags}


def choose_range(job: Any, partitions: Any, choice: Json) -> Json:
    for key in job.asset_layer.executable_asset_keys:
        policy = job.asset_layer.get(key).backfill_policy
        if policy is None or not (policy.max_partitions_per_run is None or choice.get("batch")):
            raise refuse("range-needs-backfill", asset=key_text(key))
    keys = keys_of(partitions)
    first, last = (keys.index(valid_key(partitions, choice[end])) for end in ("from", "to"))
    if first > last:
        raise refuse("backwards-range", first=choice["from"], last=choice["to"])
    run_tags = {
        tags.ASSET_PARTITION_RANGE_START_TAG: choice["from"],
        tags.ASSET_PARTITION_RANGE_END_TAG: choice["to"],
    }
    return {"partition": choice, "tags": run_tags}


def keys_between(job: Any, first: str, last: str) -> list[str]:
    wanted = dg.PartitionKeyRange(first, last)
    return [
        str(key)
        for key in call_with_instance(partitions_of(job).get_partition_keys_in_range, wanted)
    ]


def latest_key(partitions: Any) -> str:
    key = call_with_instance(partitions.get_last_partition_key)
    if key is None:
        raise none_yet(partitions)
    return str(key)


def valid_key(partitions: Any, key: str) -> str:
    if not has_key(partitions, key):
        keys = keys_of(partitions)
        if not keys:
            raise none_yet(partitions)
        raise refuse("unknown-partition", [key], keys, key=key, first=keys[0], last=keys[-1])
    return key


def none_yet(partitions: Any) -> Refusal:
    names = filter(None, dynamic_names(partitions))
    empty = [name for name in names if not instance().get_dynamic_partitions(name)]
    return refuse("no-dynamic-partitions", names=empty) if empty else refuse("no-partitions-yet")


def has_key(partitions: Any, key: str) -> bool:
    try:
        if not call_with_instance(partitions.has_partition_key, key):
            return False
        if isinstance(partitions, dg.MultiPartitionsDefinition):
            parts: Any = partitions.get_partition_key_from_str(key).keys_by_dimension
            return all(has_key(d.partitions_def, parts[d.name]) for d in partitions.partitions_defs)
        if not isinstance(partitions, dg.TimeWindowPartitionsDefinition):
            return True
        # Dagster accepts an hour that daylight saving skips, and runs the next one in its place.
        window = partitions.time_window_for_partition_key(key)
        return key in partitions.get_partition_keys_in_time_window(window)
    except Exception:  # A malformed key raises whatever its parser raises.
        return False


def partitions_as_of(time: Any) -> contextlib.AbstractContextManager[Any]:
    context = getattr(dg, "partition_loading_context", None)
    if context is None:
        return contextlib.nullcontext()
    return context(effective_dt=time, dynamic_partitions_store=instance())


def call_with_instance(method: Any, *args: Any) -> Any:
    """Dynamic partitions need the instance: as an argument in 1.9, and from a context later."""
    takes_store = "dynamic_partitions_store" in inspect.signature(method).parameters
    with partitions_as_of(get_current_datetime()):
        return method(*args, dynamic_partitions_store=instance()) if takes_store else method(*args)
