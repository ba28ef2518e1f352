"""Evaluates schedules and sensors, in the shape of `contract/automation.ts`."""

from __future__ import annotations

import itertools
import time as clock
from typing import Any, Iterator

import dagster as dg
import pendulum
from dagster.core.storage.pipeline_run import PipelineRunsFilter
from dagster.utils.schedules import schedule_execution_time_iterator

from daglens_worker.channel import Json, without_none
from daglens_worker.errors import describe_exception
from daglens_worker.shared.config import exact_json
from daglens_worker.shared.triggers import (
    HEARTBEATS,
    MAX_SILENCE_SECONDS,
    NEXT_TIMES,
    find_trigger,
    seconds,
    user_files,
)
from daglens_worker.solids.instance import instance
from daglens_worker.solids.patches import tick_instance

HOUR = 3_600_000


def describe_trigger(
    kind: str, name: str, since: float, until: float, limit: int, timetable: Json | None = None
) -> Json:
    _, trigger = find_trigger(kind, name)
    facts = {"files": user_files(), "daemon": describe_daemon(kind, name, limit)}
    if kind == "sensor":
        # One with no pipeline reacts to runs, and only to those that Dagit or the daemon launched.
        interval = trigger.minimum_interval_seconds if trigger.pipeline_name else None
        return without_none(**facts, past=[], intervalSeconds=interval)
    timetable = timetable or {"cron": [trigger.cron_schedule], "timezone": zone_of(trigger)}
    timetable["next"] = list(itertools.islice(times_after(timetable, until), NEXT_TIMES))
    return {**facts, "past": last_times(timetable, since, until, limit), "timetable": timetable}


def times_after(timetable: Json, start: float) -> Iterator[float]:
    # Dagster's times include the start, and fall on whole seconds.
    first = float(start // 1000 + 1)
    times = schedule_execution_time_iterator(first, timetable["cron"][0], timetable["timezone"])
    return (time.timestamp() * 1000 for time in times)


def last_times(timetable: Json, since: float, until: float, limit: int) -> list[float]:
    """Dagster counts only forwards, so the window grows backwards until it holds enough."""
    window = HOUR
    while True:
        start = max(since, until - window)
        times = list(itertools.takewhile(lambda time: time <= until, times_after(timetable, start)))
        if len(times) >= limit or start == since:
            return times[-limit:]
        window *= 4


def zone_of(schedule: Any) -> str:
    return schedule.execution_timezone or "UTC"


def describe_daemon(kind: str, name: str, limit: int) -> Json:
    stored = instance().all_stored_job_state()
    states = [s for s in stored if (s.job_type.name, s.job_name) == (kind.upper(), name)]
    beat = instance().get_daemon_heartbeats().get(HEARTBEATS[kind]) if states else None
    alive = beat is not None and clock.time() - beat.timestamp < MAX_SILENCE_SECONDS
    ticks = [t for s in states for t in instance().get_job_ticks(s.job_origin_id, limit=limit)]
    cursors = (getattr(state.job_specific_data, "cursor", None) for state in states)
    return without_none(
        active=alive and any(state.status.name == "RUNNING" for state in states),
        ticks=[each.timestamp * 1000 for each in ticks],
        cursor=next(filter(None, cursors), None),
    )


def tick(
    kind: str, name: str, location: str, memory: Json, test: bool, time: float | None = None
) -> Json:
    repository, trigger = find_trigger(kind, name)
    ref = instance().get_ref()
    if time is not None:
        moment = pendulum.from_timestamp(time / 1000, zone_of(trigger))
        context = dg.ScheduleEvaluationContext(ref, moment)
    else:
        past = (seconds(memory.get("tickedAt")), memory.get("lastRunKey"), memory.get("cursor"))
        # 0.12 also takes the repository's name.
        more = () if dg.__version__.startswith("0.11.") else (repository.definition.name,)
        context = dg.SensorEvaluationContext(ref, *past, *more)
    tick_instance.lend(context)

    try:
        with context:
            result = trigger.evaluate_tick(context)
    except Exception as error:
        raised = getattr(error, "user_exception", error)
        return {"requests": [], "effects": [], "error": describe_exception(raised)}
    return without_none(
        requests=[describe_request(repository, trigger, each) for each in result.run_requests],
        effects=[],
        skipReason=result.skip_message,
        cursor=getattr(result, "cursor", None),
    )


def describe_request(repository: Any, trigger: Any, request: Any) -> Json:
    partition_set = request.tags.get("dagster/partition_set")
    selection = without_none(
        kind="job",
        repository=repository.definition.name,
        name=trigger.pipeline_name,
        ops=trigger.solid_selection,
        mode=trigger.mode,
        partitionSet=partition_set,
    )
    return without_none(
        selection=selection,
        partition=partition_set and request.tags.get("dagster/partition"),
        config=exact_json(request.run_config),
        tags=dict(request.tags),
        runKey=request.run_key,
    )


def find_runs(tags: list[dict[str, str]]) -> list[str | None]:
    found = (instance().get_runs(PipelineRunsFilter(tags=wanted), limit=1) for wanted in tags)
    return [runs[0].run_id if runs else None for runs in found]


CALLS = {"describeTrigger": describe_trigger, "tick": tick, "findRuns": find_runs}
