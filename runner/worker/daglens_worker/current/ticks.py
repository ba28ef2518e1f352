"""Evaluates schedules and sensors, in the shape of `contract/automation.ts`."""

from __future__ import annotations

import itertools
from datetime import datetime
from typing import Any, Iterable

import dagster as dg
from dagster._core.execution.resources_init import get_transitive_required_resource_keys
from dagster._time import datetime_from_timestamp
from dagster._utils.schedules import schedule_execution_time_iterator

from daglens_worker.channel import Json, without_none
from daglens_worker.current import conditions, daemon, run_requests
from daglens_worker.current.instance import instance
from daglens_worker.current.patches import run_origins, tick_effects, tick_instance
from daglens_worker.errors import describe_error_info, describe_exception
from daglens_worker.shared.triggers import NEXT_TIMES, find_trigger, seconds, user_files


def describe_trigger(
    kind: str, name: str, since: float, until: float, limit: int, timetable: Json | None = None
) -> Json:
    repository, trigger = find_trigger(kind, name)
    facts = {
        "files": user_files() if kind == "schedule" else [],
        "daemon": daemon.describe(repository.definition.name, kind, trigger, limit),
    }
    if kind == "sensor":
        pace: Json = {"past": [], "intervalSeconds": trigger.minimum_interval_seconds}
        return {**facts, **pace, "forConditions": conditions.is_for_conditions(trigger)}

    cron, zone = trigger.cron_schedule, trigger.execution_timezone or "UTC"
    if timetable:
        cron, zone = timetable["cron"], timetable["timezone"]
    # Dagster's times include the start, and fall on whole seconds.
    earlier = schedule_execution_time_iterator(until // 1000, cron, zone, ascending=False)
    later = schedule_execution_time_iterator(until // 1000 + 1, cron, zone)
    past = itertools.takewhile(lambda time: time.timestamp() * 1000 > since, earlier)
    timetable = {
        "cron": [cron] if isinstance(cron, str) else list(cron),
        "timezone": zone,
        "next": first_times(later, NEXT_TIMES),
    }
    return {**facts, "past": first_times(past, limit)[::-1], "timetable": timetable}


def tick(
    kind: str, name: str, location: str, memory: Json, test: bool, time: float | None = None
) -> Json:
    with tick_effects.watched(test) as effects:
        return {**evaluate(kind, name, location, memory, time, effects), "effects": effects}


def evaluate(
    kind: str, name: str, location: str, memory: Json, time: float | None, effects: list[str]
) -> Json:
    repository, trigger = find_trigger(kind, name)
    definitions = repository.definition
    resources = definitions.get_top_level_resources()
    needed = get_transitive_required_resource_keys(trigger.required_resource_keys, resources)
    setting: Json = {
        "instance_ref": instance().get_ref(),
        "repository_name": definitions.name,
        "repository_def": definitions,
        "resources": {key: resources[key] for key in resources if key in needed},
    }
    if time is not None:
        moment = datetime_from_timestamp(time / 1000, trigger.execution_timezone or "UTC")
        context: Any = dg.ScheduleEvaluationContext(
            **setting, scheduled_execution_time=moment, schedule_name=name
        )
    else:
        context = dg.SensorEvaluationContext(
            **setting,
            sensor_name=name,
            cursor=memory.get("cursor"),
            last_run_key=memory.get("lastRunKey"),
            last_tick_completion_time=seconds(memory.get("tickedAt")),
            last_sensor_start_time=seconds(memory.get("startedAt")),
            code_location_origin=run_origins.claim_runs(repository, location, trigger),
        )
    tick_instance.lend(context)

    try:
        with context:
            result = trigger.evaluate_tick(context)
    except Exception as error:
        raised = getattr(error, "user_exception", error)
        return {"requests": [], "error": describe_exception(raised)}
    targets = [trigger.target] if kind == "schedule" else trigger.targets
    requests = run_requests.describe_all(definitions, targets, result.run_requests or [])
    evaluation = without_none(requests=requests, skipReason=result.skip_message)
    if kind == "schedule":
        return evaluation

    tick_effects.apply(result)
    reactions: list[Any] = result.dagster_run_reactions or []
    effects += [f"react to run {each.dagster_run.run_id[:8]}" for each in reactions]
    errors = [describe_error_info(each.error) for each in reactions if each.error]
    handover = daemon.handover(location, [(definitions, trigger)], result.cursor)
    return without_none(
        **evaluation, cursor=result.cursor, handover=handover, error=next(iter(errors), None)
    )


def tick_conditions(
    name: str,
    location: str,
    time: float,
    pending: list[Json],
    neighbours: list[str],
    cursor: str | None = None,
) -> Json:
    sensors = conditions.sensors_named(name)
    try:
        requests, moved, _ = conditions.tick(name, cursor, time, pending, neighbours)
        run_requests.check_config(requests)
    except Exception as error:
        raised = conditions.cause_of(error)
        return {"requests": [], "effects": [], "error": describe_exception(raised)}
    return without_none(
        requests=requests,
        effects=[],
        skipReason=None if requests else "No condition asks for a run.",
        cursor=moved,
        handover=daemon.handover(location, sensors, moved),
    )


def find_runs(tags: list[dict[str, str]]) -> list[str | None]:
    found = (instance().get_run_ids(dg.RunsFilter(tags=wanted), limit=1) for wanted in tags)
    return [next(iter(runs), None) for runs in found]


def first_times(times: Iterable[datetime], count: int) -> list[float]:
    return [time.timestamp() * 1000 for time in itertools.islice(times, count)]


CALLS: dict[str, Any] = {
    "describeTrigger": describe_trigger,
    "tick": tick,
    "tickConditions": tick_conditions,
    "handOver": daemon.hand_over,
    "findRuns": find_runs,
}
