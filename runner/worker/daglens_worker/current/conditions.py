"""Has Dagster evaluate automation conditions, as its daemon does. Nothing is stored here."""

from __future__ import annotations

import dataclasses
import importlib
import logging
from typing import Any, NamedTuple

import dagster as dg
from dagster._core.storage import tags as tag_names
from dagster._time import datetime_from_timestamp

from daglens_worker import heap
from daglens_worker.channel import Json
from daglens_worker.current import run_requests
from daglens_worker.current.instance import instance
from daglens_worker.current.neighbours import joined
from daglens_worker.current.patches import pending_work, present_freshness
from daglens_worker.shared.loaded import repositories
from daglens_worker.shared.triggers import find_trigger

SENSOR_TYPES = ("AUTO_MATERIALIZE", "AUTOMATION")


class Evaluation(NamedTuple):
    requests: list[Any]
    cursor: Any
    # Dagster's result for each asset and check, and its view of the graph at that time.
    results: dict[Any, Any]
    view: Any


class Tick(NamedTuple):
    requests: list[Json]
    cursor: str
    evaluations: list[Evaluation]


def is_for_conditions(sensor: Any) -> bool:
    return sensor.sensor_type.name in SENSOR_TYPES


def sensors_named(name: str) -> list[tuple[Any, Any]]:
    """With their repositories. Each has its own default sensor, and those tick as one."""
    find_trigger("sensor", name)
    return [
        (loaded.definition, sensor)
        for loaded in repositories.values()
        for sensor in loaded.definition.sensor_defs
        if sensor.name == name and is_for_conditions(sensor)
    ]


def tick(
    name: str, cursor: str | None, time: float, pending: list[Json], neighbours: list[str]
) -> Tick:
    requests: list[Json] = []
    evaluated: list[tuple[Any, Evaluation]] = []
    for definitions, sensor in sensors_named(name):
        graph = definitions.asset_graph
        evaluation = evaluate(graph, sensor, read_cursor(cursor, graph), time, pending, neighbours)
        requests += run_requests.describe_all(definitions, [], evaluation.requests)
        evaluated.append((graph, evaluation))
    moved = merge_cursors([(graph, each.cursor) for graph, each in evaluated])
    return Tick(requests, write_cursor(moved), [each for _, each in evaluated])


def evaluate(
    graph: Any, sensor: Any, cursor: Any, time: float, pending: list[Json], neighbours: list[str]
) -> Evaluation:
    """`graph` is the location's own, and `neighbours` are the outlines of the others."""
    from dagster._core.definitions.automation_tick_evaluation_context import (
        AutomationTickEvaluationContext,
    )

    marks = {tag_names.AUTO_MATERIALIZE_TAG: "true", "dagster/from_automation_condition": "true"}
    tags = {**marks, **sensor.run_tags}
    # Only recent versions of Dagster have conditions on jobs.
    jobs = {"asset_job_keys": sensor.asset_job_keys} if hasattr(sensor, "asset_job_keys") else {}
    selection = sensor.asset_selection
    targets = selection.resolve(graph)
    whole = joined(graph, tuple(neighbours))
    if whole is not graph:
        # An asset that this location only names belongs to the one that defines it.
        targets = {key for key in targets if graph.get(key).is_executable}
        checks = dg.AssetSelection.checks(*selection.resolve_checks(graph))
        selection = dg.AssetSelection.assets(*targets).without_checks() | checks
    context: Any = AutomationTickEvaluationContext(
        # The daemon compares this with its own latest tick, so it is left as the daemon wrote it.
        evaluation_id=cursor.evaluation_id,
        instance=instance(),
        asset_graph=whole,
        cursor=cursor,
        materialize_run_tags={**instance().auto_materialize_run_tags, **tags},
        observe_run_tags={tag_names.AUTO_OBSERVE_TAG: "true", **tags},
        auto_observe_asset_keys={k for k in targets if graph.get(k).auto_observe_interval_minutes},
        asset_selection=selection,
        logger=logging.Logger("conditions", logging.WARNING),
        emit_backfills=sensor.emit_backfills,
        default_condition=sensor.default_condition,
        evaluation_time=datetime_from_timestamp(time / 1000),
        **jobs,
    )
    evaluator = context._evaluator
    view = evaluator.asset_graph_view
    pending_work.show_to(view, pending)
    present_freshness.show_to(view)
    # Nearly all that it makes lives until it ends, so collecting meanwhile only costs time.
    with heap.rarely_collected():
        requests, moved, _ = context.evaluate()
    return Evaluation(requests, moved, evaluator.current_results_by_key, view)


def read_cursor(text: str | None, graph: Any) -> Any:
    return asset_daemon().asset_daemon_cursor_from_instigator_serialized_cursor(text, graph)


def write_cursor(cursor: Any) -> str:
    return asset_daemon().asset_daemon_cursor_to_instigator_serialized_cursor(cursor)


def merge_cursors(cursors: list[tuple[Any, Any]]) -> Any:
    """Each comes after the graph of a repository, and speaks for what that defines."""
    (_, first), *others = cursors
    if not others:
        return first
    evaluated: list[Any] = []
    observed: dict[Any, float] = {}
    for graph, cursor in cursors:
        named = graph.get_all_asset_keys() - graph.executable_asset_keys
        past: list[Any] = cursor.previous_condition_cursors or []
        evaluated += [each for each in past if graph.has(each.key) and each.key not in named]
        times = cursor.last_observe_request_timestamp_by_asset_key
        observed.update({key: times[key] for key in times.keys() & graph.executable_asset_keys})
    return dataclasses.replace(
        first,
        previous_condition_cursors=evaluated,
        last_observe_request_timestamp_by_asset_key=observed,
    )


def asset_daemon() -> Any:
    """It is slow to import, and most projects never need it."""
    return importlib.import_module("dagster._daemon.asset_daemon")


def cause_of(error: Exception) -> BaseException:
    """Dagster wraps what a condition raises in a plain `Exception`."""
    return error.__cause__ if type(error) is Exception and error.__cause__ else error
