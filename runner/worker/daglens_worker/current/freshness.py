"""Has Dagster evaluate freshness policies, which it can from 1.11 on.

Its evaluators are imported late, since most projects have no policy.
"""

from __future__ import annotations

import asyncio
import contextlib
import functools
import importlib
import itertools
from datetime import datetime, timedelta, timezone
from types import SimpleNamespace
from typing import Any, Generator

from dagster import _time
from dagster._core.storage.event_log.base import AssetRecord
from dagster._serdes import deserialize_value, serialize_value
from dagster._utils.schedules import cron_string_iterator

from daglens_worker.channel import Json
from daglens_worker.current.instance import instance
from daglens_worker.shared.keys import parse_key

DEADLINES = {"WARN": "warnAt", "FAIL": "failAt"}
UNITS = {"d": timedelta(days=1), "h": timedelta(hours=1), "min": timedelta(minutes=1)}
# Keeps the rounding of a timestamp from putting a moment just before its deadline.
SLACK_SECONDS = 0.001


def describe_policy(node: Any) -> Json | None:
    policy = policy_of(node)
    if policy is None:
        return None
    if hasattr(policy, "deadline_cron"):
        early = describe_span(policy.lower_bound_delta)
        summary = f"due by {policy.deadline_cron} ({policy.timezone}), at most {early} early"
    else:
        summary = f"due every {describe_span(policy.fail_window.to_timedelta())}"
        if policy.warn_window:
            summary += f", with a warning after {describe_span(policy.warn_window.to_timedelta())}"
    return {"summary": summary, "recipe": serialize_value(policy)}


def describe_span(span: timedelta) -> str:
    whole = (f"{span // unit} {name}" for name, unit in UNITS.items() if not span % unit)
    return next(whole, f"{span.total_seconds():.0f} s")


def policy_of(node: Any) -> Any:
    return getattr(node, "freshness_policy_or_from_metadata", None)


def deadlines(policies: Json) -> Json:
    """For each asset, when its state will change if it is not materialized again."""

    async def find_all() -> Json:
        context = loading_context()
        keys = list(map(parse_key, policies))
        records = await AssetRecord.gen_many(context, keys)
        found: Json = {}
        for (asset, recipe), key, record in zip(policies.items(), keys, records):
            built = record and record.asset_entry.last_materialization
            policy = revive(recipe)
            found[asset] = (
                await find_deadlines(context, key, policy, built.timestamp)
                if built and policy
                else None
            )
        return found

    return asyncio.run(find_all())


@functools.lru_cache(maxsize=None)
def revive(recipe: str) -> Any:
    """None if the policy was loaded by another version of Dagster, and this one cannot judge it."""
    try:
        evaluators()
        return deserialize_value(recipe)
    except Exception:
        return None


def evaluators() -> Any:
    module = importlib.import_module("dagster._core.definitions.freshness_evaluator")
    return module.FRESHNESS_EVALUATORS_BY_POLICY_TYPE


async def find_deadlines(context: Any, key: Any, policy: Any, built_at: float) -> Json:
    """Dagster tells only the present state, so it is asked at each moment that may change it."""
    evaluator = evaluators()[policy.__class__]()
    node = SimpleNamespace(key=key, freshness_policy_or_from_metadata=policy)
    found: Json = {}
    for moment in turning_points(policy, built_at):
        with clock_at(moment + SLACK_SECONDS):
            state = (await evaluator.evaluate_freshness(context, node)).value
        if state in DEADLINES:
            found.setdefault(DEADLINES[state], moment * 1000)
        if state == "FAIL":
            break
    return found


def turning_points(policy: Any, built_at: float) -> Generator[float, None, None]:
    if hasattr(policy, "deadline_cron"):
        ticks = cron_string_iterator(built_at, policy.deadline_cron, policy.timezone)
        # A materialization serves the next deadline at most, and daylight saving may add one.
        yield from (tick.timestamp() for tick in itertools.islice(ticks, 4))
    else:
        for window in filter(None, (policy.warn_window, policy.fail_window)):
            yield built_at + window.to_timedelta().total_seconds()


@contextlib.contextmanager
def clock_at(moment: float) -> Generator[None, None, None]:
    clock: Any = _time
    real = clock._mockable_get_current_timestamp, clock._mockable_get_current_datetime
    clock._mockable_get_current_timestamp = lambda: moment
    clock._mockable_get_current_datetime = lambda: datetime.fromtimestamp(moment, timezone.utc)
    try:
        yield
    finally:
        clock._mockable_get_current_timestamp, clock._mockable_get_current_datetime = real


def loading_context() -> Any:
    """It batches the evaluators' queries. Dagster's other kinds of context need a workspace."""
    return importlib.import_module("dagster._core.loader").LoadingContextForTest(instance())


CALLS = {"freshnessDeadlines": deadlines}
