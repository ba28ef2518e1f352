"""What a Dagster daemon on the same instance does with a schedule or sensor."""

from __future__ import annotations

import importlib
import inspect
import math
import re
import time
from typing import Any

import dagster as dg
from dagster._core.scheduler.instigation import (
    InstigatorState,
    InstigatorStatus,
    InstigatorType,
    SensorInstigatorData,
)
from dagster._serdes import deserialize_value, serialize_value

from daglens_worker.channel import Json, without_none
from daglens_worker.current.instance import instance
from daglens_worker.shared.triggers import HEARTBEATS, MAX_SILENCE_SECONDS


def describe(repository: str, kind: str, trigger: Any, limit: int) -> Json:
    if overlooks_our_runs(trigger):
        return {"active": False, "ticks": []}
    return activity(repository, kind, trigger, limit)


def overlooks_our_runs(sensor: Any) -> bool:
    """A daemon matches runs by origin, and ours have none, so this ticks in both places."""
    if not isinstance(sensor, dg.RunStatusSensorDefinition):
        return False
    return not inspect.getclosurevars(sensor._raw_fn).nonlocals["monitor_all_code_locations"]


def watches_until(repository: str, sensor: Any) -> float:
    """The daemon reacts to those of Dagster's own runs that come before this time."""
    found = activity(repository, "sensor", sensor, limit=1)
    return math.inf if found["active"] else max(found["ticks"], default=0) / 1000


def activity(repository: str, kind: str, trigger: Any, limit: int) -> Json:
    states = states_of(repository, kind, trigger.name)
    is_asset_daemons = kind == "sensor" and trigger.sensor_type.name == "AUTO_MATERIALIZE"
    daemon = "ASSET" if is_asset_daemons else HEARTBEATS[kind]
    beat = instance().get_daemon_heartbeats().get(daemon) if states else None
    alive = beat is not None and time.time() - beat.timestamp < MAX_SILENCE_SECONDS
    running = [state for state in states if is_running(state, trigger)]
    if kind == "schedule":
        ticks = [
            tick.timestamp * 1000
            for state in states
            for tick in instance().get_ticks(
                state.instigator_origin_id, state.selector_id, limit=limit
            )
        ]
        return {"active": alive and bool(running), "ticks": ticks}

    # The daemon may be serving another project, with this sensor left on from some earlier day.
    patience = trigger.minimum_interval_seconds + MAX_SILENCE_SECONDS
    active = alive and any(time.time() - last_visit(state) < patience for state in running)
    data = [state.instigator_data for state in states if state.instigator_data]
    latest = max(data, key=lambda each: each.last_tick_timestamp or 0, default=None)
    ticks = [latest.last_tick_timestamp * 1000] if latest and latest.last_tick_timestamp else []
    return without_none(active=active, ticks=ticks, cursor=latest and latest.cursor)


def handover(location: str, repository: str, sensor: Any, cursor: str | None) -> str | None:
    """The states with which a daemon that takes the sensor over repeats nothing."""
    states: list[Any] = states_of(repository, "sensor", sensor.name)
    if not states and cursor is not None:
        origins = origin_module()
        owner = origins.RemoteRepositoryOrigin(
            origins.RegisteredCodeLocationOrigin(location), repository
        )
        origin = owner.get_instigator_origin(sensor.name)
        states = [InstigatorState(origin, InstigatorType.SENSOR, InstigatorStatus.DECLARED_IN_CODE)]
    blank = SensorInstigatorData(
        min_interval=sensor.minimum_interval_seconds, sensor_type=sensor.sensor_type
    )
    behind = [state for state in states if (state.instigator_data or blank).cursor != cursor]
    if overlooks_our_runs(sensor):
        # It ticks in both places, so the daemon may be ahead, or about to tick.
        is_idle = not activity(repository, "sensor", sensor, limit=1)["active"]
        behind = [
            s
            for s in behind
            if is_idle and reach((s.instigator_data or blank).cursor) < reach(cursor)
        ]
    moved = [s.with_data((s.instigator_data or blank)._replace(cursor=cursor)) for s in behind]
    return serialize_value(moved) if moved else None


def hand_over(handover: str) -> None:
    moved: Any = deserialize_value(handover)
    for state in moved:
        if stored := instance().get_instigator_state(state.instigator_origin_id, state.selector_id):
            instance().update_instigator_state(stored.with_data(state.instigator_data))
        else:
            instance().add_instigator_state(state)


def reach(cursor: str | None) -> int:
    """The last event that a run-status sensor has seen."""
    found = re.search(r'"record_id": (\d+)', cursor or "")
    return int(found[1]) if found else -1


def origin_module() -> Any:
    try:
        return importlib.import_module("dagster._core.remote_origin")
    except ModuleNotFoundError:  # Its place in Dagster 1.9.
        return importlib.import_module("dagster._core.remote_representation.origin")


def states_of(repository: str, kind: str, name: str) -> list[Any]:
    return [
        state
        for state in instance().all_instigator_state()
        if (state.instigator_type.name, state.instigator_name) == (kind.upper(), name)
        and state.origin.repository_origin.repository_name == repository
    ]


def is_running(state: Any, trigger: Any) -> bool:
    declared = state.status.name == "DECLARED_IN_CODE"
    return (trigger.default_status if declared else state.status).name == "RUNNING"


def last_visit(state: Any) -> float:
    data = state.instigator_data
    if not data:
        return 0
    starts = (data.last_tick_start_timestamp, data.last_sensor_start_timestamp)
    # A tick of conditions erases the time of its start.
    return max(visit or 0 for visit in (*starts, data.last_tick_timestamp))
