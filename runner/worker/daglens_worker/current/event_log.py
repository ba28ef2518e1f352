"""Reads the instance's events one by one. Dagster's readers stop at an unreadable one."""

from __future__ import annotations

import json
import time
from typing import Any, Iterable

import sqlalchemy
from dagster._core.storage.event_log.schema import SqlEventLogStorageTable
from dagster._serdes import deserialize_value

from daglens_worker.current.instance import instance

PAGE = 200
# The last id that was read, its time, and the ids that were missing with when that was noticed.
START = "[0, null, []]"
# A server gives out ids before it commits, so a missing one may yet come. Most were only deleted.
GAP_SECONDS = 3_600
GAP_REACH = 2_000

_columns: Any = SqlEventLogStorageTable.c


class Page:
    """The events of some kinds that follow a cursor, by id. An unreadable one is None."""

    def __init__(self, kinds: Iterable[str], cursor: str | None) -> None:
        last, its_time, gaps = json.loads(cursor or START)
        wanted = _columns.dagster_event_type.in_(list(kinds))
        with instance().event_log_storage.index_connection() as connection:
            # A wipe deletes events, and SQLite then gives their ids to new ones.
            if last and times_of(connection, _columns.id == last).get(last) != its_time:
                last, its_time, gaps = json.loads(START)
            newer = select(connection, _columns.id, wanted & (_columns.id > last), PAGE)
            reach = max(newer, default=last)
            # Ids are listed before events are read, so that each is either read or still a gap.
            noticed = dict.fromkeys(range(max(last, reach - GAP_REACH) + 1, reach), time.time())
            noticed.update(gap for gap in gaps if time.time() - gap[1] < GAP_SECONDS)
            present = times_of(connection, _columns.id.between(min(noticed, default=reach), reach))
            late = [id for id, _ in gaps if id in present]
            fresh = _columns.id.between(last + 1, reach) | _columns.id.in_(late)
            self.entries = entries_of(connection, wanted & fresh)
        is_server = connection.dialect.name != "sqlite"
        missing = sorted(gap for gap in noticed.items() if is_server and gap[0] not in present)
        self.cursor = json.dumps([reach, present.get(reach, its_time), missing[-GAP_REACH:]])
        self.is_full = len(newer) == PAGE


def entries_of_run(run: str, kinds: Iterable[str]) -> list[Any]:
    wanted = (_columns.run_id == run) & _columns.dagster_event_type.in_(list(kinds))
    with instance().event_log_storage.run_connection(run) as connection:
        return list(filter(None, entries_of(connection, wanted).values()))


def times_of(connection: Any, condition: Any) -> dict[int, str]:
    return {id: str(at) for id, at in select(connection, _columns.timestamp, condition).items()}


def entries_of(connection: Any, condition: Any) -> dict[int, Any]:
    return {id: parse(text) for id, text in select(connection, _columns.event, condition).items()}


def select(
    connection: Any, column: Any, condition: Any, limit: int | None = None
) -> dict[int, Any]:
    query = sqlalchemy.select(_columns.id, column.label("value")).where(condition)
    return dict(map(tuple, connection.execute(query.order_by(_columns.id).limit(limit))))


def parse(text: str) -> Any:
    try:
        entry: Any = deserialize_value(text)
        return entry if entry.dagster_event else None
    except Exception:  # A newer Dagster, or one with other libraries, may have written it.
        return None
