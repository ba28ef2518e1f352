"""Spares Alembic the reading of Dagster's migration scripts, each time that storage is opened."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import os
from pathlib import Path
from typing import Any

from daglens_worker import instance_files
from daglens_worker.shared.patching import Function, Patch

FROM_CONFIG = Function("alembic.script", "ScriptDirectory.from_config", "config")
AS_NUMBER = Function("alembic.script", "ScriptDirectory.as_revision_number", "self, id_")


def install() -> None:
    def from_config(config: Any) -> Any:
        is_dagsters = (config.get_main_option("script_location") or "").startswith("dagster:")
        return (scripts_of if is_dagsters else FROM_CONFIG.stock)(config)

    FROM_CONFIG.replace(from_config)


@functools.lru_cache(maxsize=None)
def scripts_of(config: Any) -> Any:
    scripts = FROM_CONFIG.stock(config)
    stock = scripts.as_revision_number
    scripts.as_revision_number = functools.partial(revision_number, scripts.dir, stock)
    return scripts


def revision_number(folder: str, stock: Any, name: str) -> Any:
    """Each script's name holds its revision, so the names decide which is the latest."""
    if name != "head" or not instance_files.cache_folder:
        return stock(name)
    names = sorted(each.name for each in Path(folder, "versions").glob("*.py"))
    digest = hashlib.sha256(os.fsencode(" ".join([folder, *names]))).hexdigest()
    note = Path(*instance_files.cache_folder, f"revision-{digest}")
    with contextlib.suppress(OSError):
        return note.read_text("utf-8") or stock(name)
    head = stock(name)
    with contextlib.suppress(OSError, TypeError):
        note.parent.mkdir(exist_ok=True)
        note.write_text(head, "utf-8")
    return head


PATCH = Patch("migration scripts", needed=False, targets=[FROM_CONFIG, AS_NUMBER], at_start=install)
