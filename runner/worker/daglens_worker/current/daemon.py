"""What a Dagster daemon on the same instance does with a schedule or sensor."""

from __future__ import annotations

import importlib
import inspect
import math
import os
import re
import sys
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
from daglens_worker.current import conditions
from daglens_worker.current.instance import instance
from daglens_worker.shared.loaded import code_location
from daglens_worker.shared.triggers import HEARTBEATS, MAX_SILENCE_SECONDS
from daglens_worker.user_code import module_file

DEFAULT_CONDITION_SENSOR = "default_automation_condition_sensor"


def describe(repository: str, kind: str, trigger: Any, limit: int) -> Json:
    if overlooks_our_runs(trigger):
        return {"active": False, "ticks": []}
    if kind == "sensor" and conditions.is_for_conditions(trigger):
        return condition_activity(trigger.name)
    return activity(repository, kind, trigger, limit)


def condition_activity(name: str) -> Json:
    found = [
        (definitions.asset_graph, activity(definitions.name, "sensor", sensor, limit=1))
        for definitions, sensor in conditions.sensors_named(name)
    ]
    if len(found) == 1:
        return found[0][1]
    cursors = [(graph, conditions.read_cursor(it.get("cursor"), graph)) for graph, it in found]
    return {
        "active": any(it["active"] for _, it in found),
        "ticks": [tick for _, it in found for tick in it["ticks"]],
        "cursor": conditions.write_cursor(conditions.merge_cursors(cursors)),
    }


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
    is_asset_daemons = kind == "sensor" and trigger.sensor_type.name == "AUTO_MATERIALIZE"
    if is_asset_daemons and not instance().auto_materialize_use_sensors:
        return sensorless_activity()
    states = states_of(repository, kind, trigger.name)
    alive = bool(states) and is_alive("ASSET" if is_asset_daemons else HEARTBEATS[kind])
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


def sensorless_activity() -> Json:
    """With `use_sensors: false`, the daemon has one switch and one cursor for all conditions."""
    daemon = conditions.asset_daemon()
    active = is_alive("ASSET") and not daemon.get_auto_materialize_paused(instance())
    ticks = instance().get_ticks(
        daemon._PRE_SENSOR_AUTO_MATERIALIZE_ORIGIN_ID,
        daemon._PRE_SENSOR_AUTO_MATERIALIZE_SELECTOR_ID,
        limit=1,
    )
    if not ticks:
        return {"active": active, "ticks": []}
    cursor = daemon._get_pre_sensor_auto_materialize_cursor(instance(), None)
    times = [ticks[0].timestamp * 1000]
    return {"active": active, "ticks": times, "cursor": conditions.write_cursor(cursor)}


def is_alive(daemon: str) -> bool:
    beat = instance().get_daemon_heartbeats().get(daemon)
    return beat is not None and time.time() - beat.timestamp < MAX_SILENCE_SECONDS


def handover(location: str, sensors: list[tuple[Any, Any]], cursor: str | None) -> str | None:
    """The states with which a daemon that takes a sensor over repeats nothing."""
    moved = [
        state
        for definitions, sensor in sensors
        for state in moved_states(location, definitions.name, sensor, cursor)
    ]
    return serialize_value(moved) if moved else None


def moved_states(location: str, repository: str, sensor: Any, cursor: str | None) -> list[Any]:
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
    return [s.with_data((s.instigator_data or blank)._replace(cursor=cursor)) for s in behind]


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
    """Other code locations may have a namesake, as they all do of the default condition sensor."""
    namesakes = [
        state
        for state in instance().all_instigator_state()
        if (state.instigator_type.name, state.instigator_name) == (kind.upper(), name)
        and state.origin.repository_origin.repository_name == repository
    ]
    origins = [state.origin.repository_origin.code_location_origin for state in namesakes]
    for is_ours in (has_our_name, loads_our_code):
        if found := [state for state, origin in zip(namesakes, origins) if is_ours(origin)]:
            return found
    # A code server that the user runs tells nothing of its code, so only the name is left to go by.
    served = [state for state, origin in zip(namesakes, origins) if hasattr(origin, "host")]
    return [] if name == DEFAULT_CONDITION_SENSOR else served


def has_our_name(origin: Any) -> bool:
    return origin.location_name == code_location["name"]


def loads_our_code(origin: Any) -> bool:
    """Dagster may know the same code by another name, or by another way into its package."""
    if hasattr(origin, "host") or isinstance(origin, origin_module().RegisteredCodeLocationOrigin):
        return False
    theirs, ours = origin.loadable_target_origin, code_location["target"]
    entry = os.path.realpath(ours.get("path") or module_file(sys.modules.get(ours["name"])))
    if theirs.python_file:
        file = os.path.join(theirs.working_directory or "", theirs.python_file)
        return os.path.realpath(file) == entry
    names = ("module_name", "package_name", "autoload_defs_module_name")
    module = next(filter(None, (getattr(theirs, name, None) for name in names)), "")
    return f"{os.sep}{module.replace('.', os.sep)}{os.sep}" in os.path.splitext(entry)[0] + os.sep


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
