"""Has Alembic read Dagster's migration scripts once, where it would twice for each run."""

from __future__ import annotations

import functools
from typing import Any

from daglens_worker.shared.patching import Function, Patch

FROM_CONFIG = Function("alembic.script", "ScriptDirectory.from_config", "config")


def install() -> None:
    cached = functools.lru_cache(maxsize=None)(FROM_CONFIG.stock)

    def from_config(config: Any) -> Any:
        is_dagsters = (config.get_main_option("script_location") or "").startswith("dagster:")
        return (cached if is_dagsters else FROM_CONFIG.stock)(config)

    FROM_CONFIG.replace(from_config)


PATCH = Patch("migration scripts", needed=False, targets=[FROM_CONFIG], at_start=install)
