"""What the instance says about runs, in the shape of `python/contract/instance.ts`."""

from __future__ import annotations

from typing import Any

import dagster as dg

from daglens_worker import instance_files
from daglens_worker.channel import Json, without_none
from daglens_worker.current.instance import config_file, instance

IN_PROGRESS = [dg.DagsterRunStatus[name] for name in ("STARTING", "STARTED", "CANCELING")]


def describe_rules(loggers: Json, pools: set[str]) -> Json:
    """The plan's `pools` and `instance`. `loggers` are those of the run's resolved config."""
    opened = instance()
    by_run = opened.get_settings("concurrency").get("pools", {}).get("granularity") == "run"
    limits = pool_limits(pools)
    handlers = opened.get_settings("python_logs").get("dagster_handler_config")
    monitoring = {"maxRuntimeSeconds": opened.run_monitoring_settings.get("max_runtime_seconds", 0)}
    rules = without_none(
        settings=instance_files.settings_in(config_file()),
        limits={**run_limits(), "pools": limits if by_run else {}},
        monitoring=monitoring if opened.run_monitoring_enabled else None,
        retriesRuns=opened.run_retries_enabled,
        hasLoggers=bool(handlers or set(loggers) - {"console"}),
    )
    return {"pools": {} if by_run else limits, "instance": rules}


def run_limits() -> Json:
    """Dagster's default of ten runs is no choice of the user's, so it holds nothing back here."""
    settings = instance_files.read_config(config_file())
    if not settings.keys() & {"concurrency", "run_queue", "run_coordinator"}:
        return {"tags": []}
    queue = instance().get_concurrency_config().run_queue_config
    is_chosen = queue and "max_concurrent_runs" in str(settings) and queue.max_concurrent_runs >= 0
    return without_none(
        most=queue.max_concurrent_runs if is_chosen else None,
        tags=[without_none(**limit) for limit in (queue and queue.tag_concurrency_limits) or ()],
    )


def pool_limits(pools: set[str]) -> dict[str, int]:
    storage = instance().event_log_storage
    if not (pools and storage.supports_global_concurrency_limits):
        return {}
    settings = instance().get_settings("concurrency")
    default = settings.get("pools", {}).get("default_limit")
    default = settings.get("default_op_concurrency_limit") if default is None else default
    limits: dict[str, Any] = dict.fromkeys(pools, default)
    for pool in pools & set(storage.get_concurrency_keys()):
        info = storage.get_concurrency_info(pool)
        if not getattr(info, "using_default_limit", False):
            limits[pool] = info.slot_count
    return without_none(**limits)


def runs_in_progress() -> list[Json]:
    return [
        {
            "id": run.run_id,
            "tags": dict(run.tags),
            "pools": sorted(getattr(run.run_op_concurrency, "all_pools", None) or ()),
        }
        for run in instance().get_runs(dg.RunsFilter(statuses=IN_PROGRESS))
    ]


def claim_slots(run: str, step: str, pools: list[str], priority: int) -> str | None:
    """Returns the first pool that has no place."""
    storage = instance().event_log_storage
    limits = {each.name: each for each in storage.get_pool_limits()}
    for pool, wanted in pool_limits(set(pools)).items():
        if pool not in limits or limits[pool].limit != wanted:
            storage.initialize_concurrency_limit_to_default(pool)
    claims = ((pool, storage.claim_concurrency_slot(pool, run, step, priority)) for pool in pools)
    full = next((pool for pool, claim in claims if not claim.is_claimed), None)
    if full and len(pools) > 1:
        # Another tool's run may hold that pool, and be waiting for one of the others.
        storage.free_concurrency_slots_for_run(run)
    return full


def free_slots(run: str, step: str) -> None:
    instance().event_log_storage.free_concurrency_slot_for_step(run, step)


def run_limit() -> int | None:
    return run_limits().get("most") or None


CALLS = {
    "runLimit": run_limit,
    "runsInProgress": runs_in_progress,
    "claimSlots": claim_slots,
    "freeSlots": free_slots,
}
