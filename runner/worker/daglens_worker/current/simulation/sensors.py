"""Evaluates a sensor's conditions on the pretend clock, and tells what could change the outcome."""

from __future__ import annotations

import hashlib
import heapq
import itertools
from typing import Any, Generator, Iterable

from dagster._utils.schedules import schedule_execution_time_iterator

from daglens_worker.channel import Json, without_none
from daglens_worker.current import conditions, freshness
from daglens_worker.current.instance import instance
from daglens_worker.current.simulation import clock, graphs
from daglens_worker.errors import describe_exception
from daglens_worker.shared.keys import key_texts, parse_key

# Any other condition is the user's own, or an old policy, and may depend on anything.
KNOWN = "dagster._core.definitions.declarative_automation.oper"


def tick(
    name: str, time: float, pending: list[Json], perishable: list[str], cursor: str | None = None
) -> Json:
    clock.set_to(time)
    nodes = [graphs.node_of(parse_key(asset)) for asset in perishable]
    try:
        requests, moved, evaluations = conditions.tick(name, cursor, time, pending, graphs.outlines)
    except Exception as error:
        return {"error": describe_exception(conditions.cause_of(error))}
    hashes = sorted(f"{result.key} {result.value_hash}" for result in results_of(evaluations))
    return without_none(
        requests=requests,
        cursor=moved,
        digest=hashlib.sha256(" ".join(hashes).encode()).hexdigest(),
        deadline=min((at for at in deadlines_of(nodes) if at >= time), default=None),
    )


def survey(name: str, time: float, until: float, limit: int, cursor: str | None = None) -> Json:
    """Only an evaluation shows all the assets that a condition reaches."""
    clock.set_to(time)
    try:
        evaluations = conditions.tick(name, cursor, time, [], graphs.outlines).evaluations
    except Exception as error:
        return {"error": describe_exception(conditions.cause_of(error))}
    parts = list(parts_of(results_of(evaluations)))
    keys = {part.key for part in parts}
    graph_of = {part.key: part._context.asset_graph for part in parts}
    crons = {cron for key in keys for cron in window_crons(graph_of[key].get(key).partitions_def)}
    for part in of_kind("CronTickPassedCondition", parts):
        crons.add((part.condition.cron_schedule, part.condition.cron_timezone))
    assets = {getattr(key, "asset_key", key) for key in keys}
    return {
        "times": list(itertools.islice(times_of(crons, time, until), limit)),
        "assets": key_texts(key for key in assets if hasattr(key, "path")),
        "perishable": key_texts({part.key for part in of_kind("FreshnessResultCondition", parts)}),
        "isCustom": any(not type(part.condition).__module__.startswith(KNOWN) for part in parts),
    }


def deadlines_of(nodes: list[Any]) -> Generator[float, None, None]:
    for node in nodes:
        policy = freshness.policy_of(node)
        if built := policy and instance().get_latest_materialization_event(node.key):
            yield from (at * 1000 for at in freshness.turning_points(policy, built.timestamp))


def results_of(evaluations: list[conditions.Evaluation]) -> list[Any]:
    return [result for each in evaluations for result in each.results.values()]


def parts_of(results: Iterable[Any]) -> Generator[Any, None, None]:
    for result in results:
        yield result
        yield from parts_of(result.child_results)


def of_kind(name: str, parts: list[Any]) -> list[Any]:
    return [part for part in parts if type(part.condition).__name__ == name]


def window_crons(partitions: Any) -> list[tuple[str, str]]:
    """A new partition appears as a time window ends."""
    dimensions = [each.partitions_def for each in getattr(partitions, "partitions_defs", [])]
    timed = (each for each in [partitions, *dimensions] if hasattr(each, "cron_schedule"))
    return [(each.cron_schedule, each.timezone) for each in timed]


def times_of(crons: set[tuple[str, str]], since: float, until: float) -> Iterable[float]:
    each = (schedule_execution_time_iterator(since // 1000, *cron) for cron in crons)
    merged = heapq.merge(*((tick.timestamp() * 1000 for tick in ticks) for ticks in each))
    return itertools.takewhile(lambda at: at <= until, (at for at, _ in itertools.groupby(merged)))
