"""The calls of `contract/simulation.ts`. After the first, this process is good for nothing else."""

from __future__ import annotations

from typing import Any

from daglens_worker.channel import Json
from daglens_worker.current.partitions import keys_of, valid_key
from daglens_worker.current.simulation import clock, graphs, runs, scratch, sensors
from daglens_worker.errors import refuse
from daglens_worker.shared.keys import parse_key


def begin(folder: str, time: float, neighbours: list[str]) -> list[Json]:
    """Answers with what the runs in progress have yet to build."""
    unfinished = runs.unfinished()
    scratch.move_to(folder)
    clock.set_to(time)
    graphs.outlines[:] = neighbours
    runs.close(list(unfinished))
    return [cells for left in unfinished.values() for cells in left]


def supposed_partitions(asset: str, partition: str | None = None) -> list[str]:
    partitions = graphs.node_of(parse_key(asset)).partitions_def
    if partitions is None:
        if partition is not None:
            raise refuse("not-partitioned")
        return []
    if partition is None and (keys := keys_of(partitions)):
        return keys[-1:]
    return [valid_key(partitions, partition or "")]


CALLS: dict[str, Any] = {
    "beginSimulation": begin,
    "setPretendClock": clock.set_to,
    "supposedPartitions": supposed_partitions,
    "surveyConditions": sensors.survey,
    "tickPretendConditions": sensors.tick,
    "recordPretendRun": runs.record,
}
