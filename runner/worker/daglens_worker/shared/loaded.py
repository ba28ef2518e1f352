"""What one call leaves for those that follow: the imported repositories, and the run's plan."""

from __future__ import annotations

from typing import Any, NamedTuple

from daglens_worker.channel import Json


class Repository(NamedTuple):
    definition: Any
    pointer: Any


class Planned(NamedTuple):
    target: Json
    job: Any
    config: Json
    resolved_config: Any
    plan: Any


repositories: dict[str, Repository] = {}
# As in `common/model/code-location.ts`.
code_location: Json = {}
_planned: list[Planned] = []


def keep_plan(built: Planned) -> Planned:
    _planned[:] = [built]
    return built


def planned() -> Planned:
    return _planned[0]
