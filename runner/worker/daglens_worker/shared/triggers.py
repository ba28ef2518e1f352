"""The part of evaluating schedules and sensors that is the same in every version of Dagster."""

from __future__ import annotations

import sys
from typing import Any

from daglens_worker.errors import refuse
from daglens_worker.shared.loaded import repositories
from daglens_worker.user_code import is_user_file, module_file

NEXT_TIMES = 5
HEARTBEATS = {"schedule": "SCHEDULER", "sensor": "SENSOR"}
# A daemon beats about once a minute, and leaves no word when it ends.
MAX_SILENCE_SECONDS = 120


def find_trigger(kind: str, name: str) -> tuple[Any, Any]:
    """Returns its repository too."""
    defined = {
        trigger.name: (repository, trigger)
        for repository in repositories.values()
        for trigger in getattr(repository.definition, f"{kind}_defs")
    }
    if name not in defined:
        raise refuse("unknown-trigger", [name], defined, kind=kind, name=name)
    return defined[name]


def user_files() -> list[str]:
    files = (module_file(module) for module in list(sys.modules.values()))
    return sorted({file for file in files if is_user_file(file)})


def seconds(milliseconds: float | None) -> float | None:
    return None if milliseconds is None else milliseconds / 1000
